package dev.muster.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings under {@code tls}, for the HTTP and gRPC ports, and the bridge.
 *
 * @param certificate the path of a PEM file, as is the key; without them Muster's own authority signs one
 * @param names more for that certificate
 * @param lifetime of the certificates that Muster signs
 */
public record TlsSettings(
        @Default("auto") Mode mode,
        @Nullable String certificate,
        @Nullable String key,
        List<String> names,
        @Default("2160h") Duration lifetime,
        @Default("{}") Trusted trust) {
    public enum Mode {
        /** Beyond loopback, or with a certificate. */
        AUTO,
        ALWAYS,
        NEVER
    }

    /** The authority of each kind of peer: a digest, or the path of a PEM file. */
    public record Trusted(
            @Nullable String server,
            @Nullable String collector,
            @Nullable String scheduler) {}

    public TlsSettings {
        Require.keyFiles("tls", certificate, key);
        names = List.copyOf(names);
        for (String name : names)
            Require.that(
                    isName(name), "names", "must be host names or IP addresses, without ports; was \"" + name + "\"");
        Require.between("lifetime", lifetime, Duration.ofSeconds(3), Duration.ofDays(3650));
    }

    /** Whether a certificate can hold it. */
    public static boolean isName(String name) {
        return name.matches("(\\*\\.)?[A-Za-z0-9][A-Za-z0-9.-]{0,252}|[0-9A-Fa-f.]*(:[0-9A-Fa-f.]*){2,7}");
    }
}
