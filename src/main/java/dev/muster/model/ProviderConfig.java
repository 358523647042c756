package dev.muster.model;

import java.util.List;

/** Credentials that the clusters of one namespace can share. */
public record ProviderConfig(
        Metadata metadata, Credentials spec, @Default("{}") Status status) implements Resource {
    /**
     * What can be said without showing a secret.
     *
     * @param secrets the paths, under the spec, of the write-only fields that are set
     */
    public record Status(List<String> secrets) {
        public Status {
            secrets = List.copyOf(secrets);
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

    public ProviderConfig {
        Require.name("metadata.namespace", metadata.namespace());
    }

    @Override
    public Kind kind() {
        return Kind.PROVIDER_CONFIG;
    }

    @Override
    public Phase phase() {
        return status.phase();
    }

    @Override
    public ProviderConfig withMetadata(Metadata newMetadata) {
        return new ProviderConfig(newMetadata, spec, status);
    }

    /** Whether it has secrets in the store that could not be decrypted. */
    public boolean isLocked() {
        return !status.secrets().equals(spec.secrets());
    }
}
