package dev.muster.model;

import java.util.List;

/**
 * What a rotation of the encryption key did.
 *
 * @param key the start of the new key's fingerprint
 * @param resealed how many stored values are now encrypted with it
 * @param members those that have it; none where a server runs alone
 */
public record KeyRotation(String key, @AlwaysShown long resealed, List<String> members, List<String> warnings) {
    public KeyRotation {
        members = List.copyOf(members);
        warnings = List.copyOf(warnings);
    }

    /** As much of a key's fingerprint as people are shown. */
    public static String shown(String fingerprint) {
        return fingerprint.substring(0, Math.min(12, fingerprint.length()));
    }
}
