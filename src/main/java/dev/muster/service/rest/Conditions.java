package dev.muster.service.rest;

import dev.muster.bus.ControllerBus;
import dev.muster.core.Terms;
import dev.muster.format.Source;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a write asks for beside its body.
 *
 * @param target the method, path and query, spelled one way
 */
record Conditions(Terms terms, @Nullable String idempotencyKey, String target) {
    private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");

    static Conditions of(Call call) {
        if (call.request().headers().contains("If-None-Match")) {
            throw Refusal.invalid(
                    "If-None-Match", "is not taken by writes", "Use POST to create a resource only if it is new.");
        }
        var terms = new Terms(call.actor(), call.query().flag("dryRun"), precondition(call));
        List<String> keys = call.request().headers().getAll("Idempotency-Key");
        if (keys.isEmpty()) return new Conditions(terms, null, "");
        if (keys.size() > 1 || !KEY.matcher(keys.get(0)).matches()) {
            throw Refusal.invalid(
                    "Idempotency-Key",
                    "must be given once, as 1 to 255 printable ASCII characters",
                    "Use a random UUID.");
        }
        return new Conditions(
                terms,
                keys.get(0),
                call.request().method() + " " + call.context().normalizedPath() + " "
                        + call.query().given());
    }

    private static Terms.@Nullable Precondition precondition(Call call) {
        List<String> given = call.request().headers().getAll("If-Match");
        if (given.isEmpty()) return null;
        if (!call.signature().headers().contains("if-match")) {
            throw Refusal.invalid(
                    "If-Match", "is not taken by this route", "Leave it out, or PUT one resource at its own path.");
        }
        return EntityTags.parse(String.join(",", given));
    }

    /** The digest is of the files and not of the raw body, because a client picks a new multipart boundary each time. */
    ControllerBus.@Nullable Idempotency idempotency(List<Source> files) {
        if (idempotencyKey == null) return null;
        MessageDigest digest = sha256();
        // The database has only a digest of the key, so with this nobody can try guesses of a secret in the body.
        add(digest, idempotencyKey.getBytes(StandardCharsets.UTF_8));
        add(digest, target.getBytes(StandardCharsets.UTF_8));
        for (Source file : files) {
            add(digest, file.name().getBytes(StandardCharsets.UTF_8));
            add(digest, file.content());
        }
        return new ControllerBus.Idempotency(
                terms.actor() + "/" + idempotencyKey, HexFormat.of().formatHex(digest.digest()));
    }

    private static void add(MessageDigest digest, byte[] piece) {
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(piece.length).array());
        digest.update(piece);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("Every JDK has SHA-256.", impossible);
        }
    }
}
