package dev.muster.model;

import org.jspecify.annotations.Nullable;

/**
 * Where one replica keeps its data. Muster makes these. The record outlives the replica, its workload and its cluster, so
 * that a successor goes to the data.
 */
public record Volume(
        Metadata metadata, Spec spec, @Default("{}") Status status) implements Resource {
    /** It has no node where the cluster's storage is not tied to the node that Muster chose. */
    public record Spec(
            String workload,
            int index,
            String cluster,
            String clusterNamespace,
            @Nullable String node) {
        public Key clusterKey() {
            return new Key(clusterNamespace, cluster);
        }
    }

    public record Status(@Default("Kept") Phase phase) {}

    @Capitalized
    public enum Phase {
        KEPT,
        /** Until its cluster confirms that the data are gone. */
        DELETING
    }

    public Volume {
        Require.name("metadata.namespace", metadata.namespace());
    }

    @Override
    public Kind kind() {
        return Kind.VOLUME;
    }

    @Override
    public Phase phase() {
        return status.phase();
    }

    @Override
    public Volume withMetadata(Metadata newMetadata) {
        return new Volume(newMetadata, spec, status);
    }

    public Key workloadKey() {
        return new Key(metadata.namespace(), spec.workload());
    }

    public Plot plot() {
        return new Plot(metadata.namespace(), metadata.name(), spec.node());
    }
}
