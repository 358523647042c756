package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** One copy of a workload on one cluster. Muster makes these; the record is kept until a stop is confirmed. */
public record Instance(
        Metadata metadata, InstanceSpec spec, @Default("{}") InstanceStatus status) implements Resource {
    public Instance {
        Require.name("metadata.namespace", metadata.namespace());
    }

    @Override
    public InstancePhase phase() {
        return status.phase();
    }

    @Override
    public Kind kind() {
        return Kind.INSTANCE;
    }

    @Override
    public Instance withMetadata(Metadata newMetadata) {
        return new Instance(newMetadata, spec, status);
    }

    public Instance withStatus(InstanceStatus newStatus) {
        return new Instance(metadata, spec, newStatus);
    }

    public Key workloadKey() {
        return new Key(metadata.namespace(), spec.workload());
    }

    public @Nullable Key volumeKey() {
        return spec.volume() == null ? null : new Key(metadata.namespace(), spec.volume());
    }

    /** Whether it stands for a replica, or is about to: it has been neither told to stop nor given up. */
    public boolean isPresent() {
        return status.phase().isActive() || status.phase() == InstancePhase.HELD || status.halt() != null;
    }

    /** Whether its cluster has not been told of it, so that there is no stop to confirm. */
    public boolean isDormant() {
        return status.phase() == InstancePhase.HELD || status.phase() == InstancePhase.STOPPED;
    }

    /** Whether it has been told to stop for good. */
    public boolean isDismissed() {
        return status.phase() == InstancePhase.STOPPING && status.halt() == null;
    }

    /** The room that this instance holds on its cluster. */
    public Resources reservation() {
        return status.finished() ? Resources.NONE : spec.resources().minus(status.borrowed());
    }
}
