package dev.muster.model;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Values that instances get, and that nobody can read back. */
public record Secret(
        Metadata metadata,
        @Default("{}") Spec spec,
        @Default("{}") Status status) implements Resource {
    private static final int MOST_BYTES = 512 << 10;

    /** Left out, the data stay as they are. Given, they replace all that it had. */
    public record Spec(
            @Nullable String description, @Nullable Map<String, Confidential> data) {
        public Spec {
            if (data != null) {
                long bytes = 0;
                for (Map.Entry<String, Confidential> entry : data.entrySet()) {
                    String text = entry.getValue().text();
                    Require.name("data", entry.getKey());
                    Require.that(
                            text.indexOf('\0') < 0, "data." + entry.getKey(), "must be text without a NUL character");
                    bytes += entry.getKey().length() + text.getBytes(StandardCharsets.UTF_8).length;
                }
                Require.that(bytes <= MOST_BYTES, "data", "must be at most 512Ki in all");
                data = Map.copyOf(data);
            }
        }
    }

    /** Its keys, each with the revision at which its value last changed. */
    public record Status(Map<String, Long> keys) {
        public Status {
            keys = Map.copyOf(keys);
        }

        @Derived
        public Phase phase() {
            return Phase.ACTIVE;
        }
    }

    @Capitalized
    public enum Phase {
        ACTIVE
    }

    public Secret {
        Require.name("metadata.namespace", metadata.namespace());
    }

    @Override
    public Kind kind() {
        return Kind.SECRET;
    }

    @Override
    public Phase phase() {
        return status.phase();
    }

    @Override
    public Secret withMetadata(Metadata newMetadata) {
        return new Secret(newMetadata, spec, status);
    }

    /** Whether it has values in the store that could not be decrypted. */
    public boolean isLocked() {
        return spec.data() == null;
    }
}
