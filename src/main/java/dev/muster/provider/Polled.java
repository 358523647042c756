package dev.muster.provider;

import dev.muster.model.Probe;
import io.vertx.core.Future;

/** The part of a {@link ClusterLink} that a collector uses. */
public interface Polled {
    /** Fails when the cluster cannot be reached. */
    Future<Probe> poll();

    /** The cluster is unregistered, and the link will not be used again. What runs there is left alone. */
    void forget();
}
