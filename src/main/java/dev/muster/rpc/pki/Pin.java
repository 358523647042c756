package dev.muster.rpc.pki;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;

/** Names a public key by its SHA-256, and is written {@code sha256:HEX}. */
public record Pin(String hex) {
    public static final String PREFIX = "sha256:";

    public static Pin of(Certificate certificate) {
        return of(certificate.getPublicKey());
    }

    public static Pin of(PublicKey key) {
        return new Pin(HexFormat.of().formatHex(sha256(key.getEncoded())));
    }

    public static Optional<Pin> parse(String text) {
        String plain = text.strip().toLowerCase(Locale.ROOT);
        return plain.matches(PREFIX + "[0-9a-f]{64}")
                ? Optional.of(new Pin(plain.substring(PREFIX.length())))
                : Optional.empty();
    }

    static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("Every JDK has SHA-256.", impossible);
        }
    }

    @Override
    public String toString() {
        return PREFIX + hex;
    }
}
