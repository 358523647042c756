package dev.muster.model;

/**
 * All that a collector or a provider is told of a cluster. It never holds credentials.
 *
 * @param revision grows with every change under the cluster's name, across deletions too, so the higher one wins
 * @param provider the one in use, after mapping
 * @param removed whether this is the last profile of an unregistered cluster
 */
public record Profile(Ref cluster, long revision, String provider, ClusterSpec spec, boolean removed) {
    public Profile removedAt(long newRevision) {
        return new Profile(cluster, newRevision, provider, spec, true);
    }
}
