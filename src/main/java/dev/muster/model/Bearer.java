package dev.muster.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a caller is told of its own token. */
public record Bearer(
        String name,
        Role role,
        @AlwaysShown List<String> namespaces,
        @Nullable String cluster,
        @Nullable String clusterNamespace,
        @Nullable Instant expiresAt) {
    public static Bearer of(Principal principal, @Nullable Instant expiresAt) {
        Key cluster = principal.cluster();
        return new Bearer(
                principal.name(),
                principal.role(),
                principal.namespaces(),
                cluster == null ? null : cluster.name(),
                cluster == null ? null : cluster.namespace(),
                expiresAt);
    }
}
