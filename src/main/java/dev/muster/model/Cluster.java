package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** A place that runs instances. */
public record Cluster(
        Metadata metadata, ClusterSpec spec, @Default("{}") ClusterStatus status) implements Resource {
    public Cluster {
        Require.name("metadata.namespace", metadata.namespace());
    }

    @Override
    public ClusterPhase phase() {
        return status.phase();
    }

    @Override
    public Kind kind() {
        return Kind.CLUSTER;
    }

    @Override
    public Cluster withMetadata(Metadata newMetadata) {
        return new Cluster(newMetadata, spec, status);
    }

    public Cluster withStatus(ClusterStatus newStatus) {
        return new Cluster(metadata, spec, newStatus);
    }

    /** The most that Muster may reserve here: the less of what was declared and what the cluster has left for us. */
    public Resources limit() {
        Room room = status.room();
        return room == null
                ? spec.capacity()
                : spec.capacity().leastOf(room.total().minus(room.usedByOthers()));
    }

    public @Nullable String identity() {
        return status.room() == null ? null : status.room().identity();
    }

    public @Nullable Key providerConfig() {
        return spec.providerConfig() == null ? null : new Key(metadata.namespace(), spec.providerConfig());
    }

    public Profile profile() {
        return new Profile(ref(), status.delivery().revision(), status.provider(), spec, false);
    }
}
