package dev.muster.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the bearer of one secret may do, and for how long. The secret itself is kept nowhere. */
public record Token(
        Metadata metadata, Spec spec, @Default("{}") Status status) implements Resource {
    private static final int MOST_NAMESPACES = 256;
    private static final Duration LONGEST_LIFE = Duration.ofDays(3650);

    /**
     * It never changes, except that a join token becomes a cluster's when it is spent.
     *
     * @param clusterNamespace left out, the default one
     * @param expiresAfter left out, an hour for a join token, and never for the others
     */
    public record Spec(
            @Nullable String description,
            Role role,
            List<String> namespaces,
            @Nullable String cluster,
            @Nullable String clusterNamespace,
            @Nullable Duration expiresAfter) {
        public Spec {
            String ofRole = "the role " + Spelling.of(role);
            if (role.isForNamespaces()) requireNamespaces(namespaces, ofRole);
            else Require.that(namespaces.isEmpty(), "namespaces", "cannot be used with " + ofRole);
            namespaces = namespaces.stream().distinct().toList();
            Require.that(cluster != null || !role.isForOneCluster(), "cluster", "is required with " + ofRole);
            Require.that(cluster == null || role.isForOneCluster(), "cluster", "cannot be used with " + ofRole);
            Require.that(cluster != null || clusterNamespace == null, "clusterNamespace", "needs a cluster");
            if (cluster != null) {
                clusterNamespace = Objects.requireNonNullElse(clusterNamespace, Key.DEFAULT_NAMESPACE);
                Require.name("cluster", cluster);
                Require.name("clusterNamespace", clusterNamespace);
            }
            Require.that(
                    expiresAfter == null
                            || (expiresAfter.toSeconds() >= 1 && expiresAfter.compareTo(LONGEST_LIFE) <= 0),
                    "expiresAfter",
                    "must be from a second to ten years; leave it out for a token that does not expire");
        }

        public @Nullable Key clusterKey() {
            return cluster == null || clusterNamespace == null ? null : new Key(clusterNamespace, cluster);
        }

        private static void requireNamespaces(List<String> namespaces, String ofRole) {
            Require.that(
                    !namespaces.isEmpty(),
                    "namespaces",
                    "is required with " + ofRole + "; name some, or \"*\" for all");
            Require.that(namespaces.size() <= MOST_NAMESPACES, "namespaces", "must be at most " + MOST_NAMESPACES);
            if (namespaces.contains(Principal.EVERY_NAMESPACE))
                Require.that(namespaces.size() == 1, "namespaces", "must have either names or \"*\", and not both");
            else namespaces.forEach(name -> Require.name("namespaces", name));
        }
    }

    /**
     * What Muster knows of it.
     *
     * @param certified whether its secret was exchanged for a certificate, and opens nothing any more
     * @param digest of its secret
     */
    public record Status(
            @Default("Active") Phase phase,
            @Nullable Instant expiresAt,
            @Default("") String createdBy,
            boolean certified,
            @Withheld @Default("") String digest) {}

    @Capitalized
    public enum Phase {
        ACTIVE,
        EXPIRED,
        REVOKED
    }

    /** The one reply that has the secret. A dry run has none. */
    public record Issued(Token token, @Nullable String secret) {
        @Override
        public String toString() {
            return "the secret of token " + token.metadata().name();
        }
    }

    public Token {
        metadata = metadata.withoutNamespace();
    }

    @Override
    public Kind kind() {
        return Kind.TOKEN;
    }

    @Override
    public Phase phase() {
        return status.phase();
    }

    @Override
    public Token withMetadata(Metadata newMetadata) {
        return new Token(newMetadata, spec, status);
    }

    public Token withPhase(Phase phase) {
        return new Token(
                metadata,
                spec,
                new Status(phase, status.expiresAt(), status.createdBy(), status.certified(), status.digest()));
    }

    public Principal principal() {
        boolean fleetWide = !spec.role().isForNamespaces() && !spec.role().isForOneCluster();
        return new Principal(
                metadata.name(),
                uid(),
                spec.role(),
                fleetWide ? List.of(Principal.EVERY_NAMESPACE) : spec.namespaces(),
                spec.clusterKey());
    }

    /** Why it no longer holds. The time counts, whether or not the phase has followed it yet. */
    public Optional<Problem> lapse(Instant now) {
        if (status.phase() == Phase.REVOKED) return Optional.of(refusal(metadata.name(), "was revoked"));
        Instant end = status.expiresAt();
        return end != null && (status.phase() == Phase.EXPIRED || !now.isBefore(end))
                ? Optional.of(refusal(metadata.name(), "expired at " + end))
                : Optional.empty();
    }

    public static Problem deleted(String name) {
        return refusal(name, "was deleted");
    }

    public static Problem spent(String name) {
        return refusal(name, "has already been used, and a join token works only once");
    }

    private static Problem refusal(String name, String fate) {
        return new Problem(
                ErrorCode.UNAUTHENTICATED,
                "Token %s %s.".formatted(name, fate),
                "Ask an administrator for a new one, from `muster token create`.");
    }
}
