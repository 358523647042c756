package dev.muster.model;

/** One copy of a workload on one cluster. Muster makes these; the record is kept until a stop is confirmed. */
public record Instance(
        Metadata metadata, InstanceSpec spec, @Default("{}") InstanceStatus status) implements Resource {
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

    /** The room that this instance holds on its cluster. */
    public Resources reservation() {
        return spec.resources().minus(status.borrowed());
    }
}
