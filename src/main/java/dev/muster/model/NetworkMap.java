package dev.muster.model;

import java.util.List;

/**
 * The ready endpoints that work from one cluster, in the namespaces that have instances there: its own, and the public
 * ones of others. It replaces the last one whole.
 *
 * @param sequence grows with each map of one epoch, so that a late one can be told from the latest
 * @param truncated whether there were more than {@link #MOST_ENDPOINTS}; the cluster's own come first
 */
public record NetworkMap(long sequence, List<ReadyEndpoint> endpoints, boolean truncated) {
    public static final int MOST_ENDPOINTS = 5000;

    public NetworkMap {
        endpoints = List.copyOf(endpoints);
    }
}
