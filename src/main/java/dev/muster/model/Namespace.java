package dev.muster.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Limits for a namespace. One needs no such resource to be used. */
public record Namespace(
        Metadata metadata,
        @Default("{}") Spec spec,
        @Default("{}") Status status) implements Resource {
    public record Spec(
            @Nullable String description, @Default("{}") Quota quota) {}

    /** What is left out is not limited. */
    public record Quota(
            @Nullable Integer instances,
            @Nullable Cpu cpu,
            @Nullable Bytes memory,
            @Nullable Long eips,
            Map<String, Bytes> storage,
            Map<String, Long> devices) {
        public Quota {
            if (instances != null) Require.between("instances", instances, 0, Integer.MAX_VALUE);
            var checked = new Capacity(cpu, memory, eips, storage, Map.of(), devices);
            storage = checked.storage();
            devices = checked.devices();
        }

        public Resources counters() {
            return new Capacity(cpu, memory, eips, storage, Map.of(), devices).counters();
        }
    }

    /** What its instances reserve, but for those that are stopping or lost. */
    public record Status(
            @Default("0") int instances, @Default("{}") Resources used) {
        public static final Status UNUSED = new Status(0, Resources.NONE);

        @Derived
        public Phase phase() {
            return Phase.ACTIVE;
        }
    }

    @Capitalized
    public enum Phase {
        ACTIVE
    }

    public Namespace {
        metadata = metadata.withoutNamespace();
    }

    @Override
    public Kind kind() {
        return Kind.NAMESPACE;
    }

    @Override
    public Phase phase() {
        return status.phase();
    }

    @Override
    public Namespace withMetadata(Metadata newMetadata) {
        return new Namespace(newMetadata, spec, status);
    }
}
