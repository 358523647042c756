package dev.muster.service.store;

import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Problem;
import dev.muster.model.Require;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Optional;

/** Where a list goes on: after this key. It needs no state on the server, and never expires. */
record Cursor(Kind kind, Key after) {
    static final Problem FOREIGN = Problem.invalid(
            "cursor",
            "is not one that this list gave out",
            "Pass the `next` of the previous page unchanged, or leave the cursor out to start again.");

    /** Empty unless a list of this kind gave out the text. */
    static Optional<Cursor> parse(Kind kind, String text) {
        String[] parts;
        try {
            parts = new String(Base64.getUrlDecoder().decode(text), StandardCharsets.UTF_8).split("/", -1);
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
        boolean whole = parts.length == 4 && parts[0].equals(kind.plural()) && parts[3].isEmpty();
        return whole && (kind.namespaced() ? Require.isName(parts[1]) : parts[1].isEmpty()) && Require.isName(parts[2])
                ? Optional.of(new Cursor(kind, new Key(parts[1], parts[2])))
                : Optional.empty();
    }

    /** The closing slash tells a whole cursor from one that was cut short. */
    String text() {
        String path = kind.plural() + "/" + after.namespace() + "/" + after.name() + "/";
        return Base64.getUrlEncoder().withoutPadding().encodeToString(path.getBytes(StandardCharsets.UTF_8));
    }
}
