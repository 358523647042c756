package dev.muster.bus;

import dev.muster.format.Source;
import dev.muster.model.Principal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;

/** Turns a client's idempotency key and its request into what the controller remembers. */
public final class IdempotencyKeys {
    public static final String FORM = "1 to 255 printable ASCII characters";
    private static final Pattern KEY = Pattern.compile("[ -~]{1,255}");

    private IdempotencyKeys() {}

    public static boolean isValid(String key) {
        return KEY.matcher(key).matches();
    }

    /** The target is all of the request but its body, spelled one way. Each token has keys of its own. */
    public static ControllerBus.Idempotency of(Principal sender, String key, String target, List<Source> files) {
        MessageDigest digest = sha256();
        // The database has only a digest of the key, so with this nobody can try guesses of a secret in the body.
        add(digest, key.getBytes(StandardCharsets.UTF_8));
        add(digest, target.getBytes(StandardCharsets.UTF_8));
        for (Source file : files) {
            add(digest, file.name().getBytes(StandardCharsets.UTF_8));
            add(digest, file.content());
        }
        return new ControllerBus.Idempotency(
                sender.uid() + "/" + key, HexFormat.of().formatHex(digest.digest()));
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
