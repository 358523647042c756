package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who asks, and with what rights.
 *
 * @param name the token's, which events give as their actor
 * @param uid the token's, which tells it from an earlier one of that name; the name, where there is no stored token
 * @param namespaces where the role holds, or {@link #EVERY_NAMESPACE} alone; none for the roles of one cluster
 * @param cluster for the roles of one cluster
 */
public record Principal(
        String name,
        String uid,
        Role role,
        List<String> namespaces,
        @Nullable Key cluster) {
    public static final String EVERY_NAMESPACE = "*";

    /** The bearer of {@code admin.token}. */
    public static final Principal ADMINISTRATOR = unrestricted("admin");

    /** On a route that needs no token. It has no right to anything. */
    public static final Principal ANONYMOUS = new Principal("anonymous", "anonymous", Role.VIEWER, List.of(), null);

    public Principal {
        namespaces = List.copyOf(namespaces);
    }

    /** For Muster's own parts, and for callers whose request was already narrowed to what they may do. */
    public static Principal unrestricted(String name) {
        return new Principal(name, name, Role.ADMIN, List.of(EVERY_NAMESPACE), null);
    }

    /** Whether a {@link Token} stands behind it, so that it can lapse. */
    public boolean isStored() {
        return !uid.equals(name);
    }

    public boolean hasEveryNamespace() {
        return namespaces.contains(EVERY_NAMESPACE);
    }

    public boolean has(String namespace) {
        return hasEveryNamespace() || namespaces.contains(namespace);
    }

    /** Only such an administrator is trusted with the server itself: its programs, files, tokens and quotas. */
    public boolean administersAll() {
        return role == Role.ADMIN && hasEveryNamespace();
    }
}
