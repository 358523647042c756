package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** Proposes places from a share of the clusters: its pool. */
public record Scheduler(
        Metadata metadata,
        @Default("{}") Spec spec,
        @Default("{}") Status status) implements Resource {
    /** With an address it is another process, reached over gRPC; without, it is built in. */
    public record Spec(
            @Nullable String description, @Nullable HostPort address) {
        public Spec {
            Require.that(address == null || address.port() > 0, "address", "must have a port from 1 to 65535");
        }
    }

    public record Status(
            @Default("Pending") Phase phase,
            @Default("") String reason,
            @Default("0") int clusters) {}

    @Capitalized
    public enum Phase {
        /** It has not answered yet. */
        PENDING,
        READY,
        /** It does not answer, and the others have its pool. */
        UNREACHABLE
    }

    public Scheduler {
        metadata = metadata.withoutNamespace();
    }

    @Override
    public Kind kind() {
        return Kind.SCHEDULER;
    }

    @Override
    public Phase phase() {
        return status.phase();
    }

    @Override
    public Scheduler withMetadata(Metadata newMetadata) {
        return new Scheduler(newMetadata, spec, status);
    }

    public Scheduler withStatus(Status newStatus) {
        return new Scheduler(metadata, spec, newStatus);
    }
}
