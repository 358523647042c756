package dev.muster.format;

import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;

/** The bodies of requests that are not read as documents. */
public final class PlainBody {
    private PlainBody() {}

    public static Outcome<String> text(Source body) {
        try {
            return new Outcome.Ok<>(StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(body.content()))
                    .toString());
        } catch (CharacterCodingException notText) {
            return new Outcome.Refused<>(
                    new Problem(ErrorCode.INVALID, "The body is not valid UTF-8.", "Send it as UTF-8."));
        }
    }

    /** Gives the value if the body says nothing. Any other is refused, since ignoring a {@code dryRun} in it would do harm. */
    public static <T> Outcome<T> absent(Source body, T value) {
        return text(body)
                .then(
                        text -> text.isBlank() || text.strip().equals("{}")
                                ? new Outcome.Ok<>(value)
                                : new Outcome.Refused<>(
                                        new Problem(
                                                ErrorCode.INVALID,
                                                "This route takes no body.",
                                                "Leave it out. Options such as dryRun go in the query, or over the bridge in the headers.")));
    }
}
