package dev.muster.service.bridge;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.muster.bus.RequestId;
import dev.muster.format.PlainBody;
import dev.muster.format.Source;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the JSON of one frame. It only finds where the body is: reading that is for {@code format}. */
final class FrameReading {
    private static final int LONGEST_NAME = 255;
    private static final int MOST_HEADERS = 32;
    private static final String REMEDY = "Send a JSON object with type, address, replyAddress, headers and body.";

    /** Stock clients send these too. They say nothing here. */
    private static final Set<String> IDLE_FIELDS = Set.of("send", "failureCode", "failureType", "message");

    // Clients choose the keys, so these stay out of the table of names that a factory's parsers share.
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    private final SortedMap<String, String> headers = new TreeMap<>();
    private String type = "";
    private String address = "";
    private String replyAddress = "";
    private String body = "";
    private @Nullable String authorization;
    private @Nullable Problem defect;

    private FrameReading() {}

    /** Never throws: what is wrong becomes the frame's defect. */
    static Frame read(byte[] json) {
        var reading = new FrameReading();
        if (PlainBody.text(new Source("", json)) instanceof Outcome.Ok<String> text) reading.parse(text.value());
        else reading.broken("is not valid UTF-8");
        return reading.frame();
    }

    private Frame frame() {
        if (type.isEmpty()) invalid("type", "is required");
        return new Frame(
                type,
                address,
                replyAddress,
                authorization,
                RequestId.of(headers.remove(RequestId.FIELD)),
                System.nanoTime(),
                headers,
                new Source("", body.getBytes(StandardCharsets.UTF_8)),
                defect);
    }

    private void parse(String text) {
        try (JsonParser parser = JSON.createParser(text)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                broken("is not a JSON object");
                return;
            }
            var seen = new HashSet<String>();
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                if (defect == null && !seen.add(key)) invalid(key, "is given twice");
                if (parser.nextToken() != JsonToken.VALUE_NULL) field(key, parser, text);
                parser.skipChildren();
            }
            if (parser.nextToken() != null) broken("goes on after its JSON object");
        } catch (StreamConstraintsException excess) {
            broken("is nested too deeply, or has a key or number that is too long");
        } catch (JsonProcessingException notJson) {
            // Jackson's message repeats the text, which may be a token.
            JsonLocation place = notJson.getLocation();
            broken("is not valid JSON"
                    + (place == null
                            ? ""
                            : ", at line %d, column %d".formatted(place.getLineNr(), place.getColumnNr())));
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }

    private void field(String key, JsonParser parser, String text) throws IOException {
        switch (key) {
            case "type" -> type = name(key, parser);
            case "address" -> address = name(key, parser);
            case "replyAddress" -> replyAddress = name(key, parser);
            case "headers" -> headers(parser);
            case "body" -> body = body(parser, text);
            default -> {
                if (!IDLE_FIELDS.contains(key)) invalid(key, "is not a field of a frame; options go in headers");
            }
        }
    }

    private String name(String key, JsonParser parser) throws IOException {
        if (parser.hasToken(JsonToken.VALUE_STRING) && parser.getTextLength() <= LONGEST_NAME) return parser.getText();
        invalid(key, "must be a string of at most " + LONGEST_NAME + " characters");
        return "";
    }

    private void headers(JsonParser parser) throws IOException {
        if (!parser.isExpectedStartObjectToken()) {
            invalid("headers", "must be a JSON object");
            return;
        }
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            JsonToken value = parser.nextToken();
            if (value.isStructStart()) invalid("headers." + key, "must be a string, a number or a boolean");
            else if (value != JsonToken.VALUE_NULL) header(key, parser.getText());
            parser.skipChildren();
        }
    }

    private void header(String key, String value) {
        if (key.equalsIgnoreCase("authorization")) {
            if (authorization != null) invalid("headers." + key, "is given twice");
            authorization = value;
        } else if (headers.size() == MOST_HEADERS) {
            invalid("headers", "has more than " + MOST_HEADERS + " entries");
        } else if (headers.put(key, value) != null) {
            invalid("headers." + key, "is given twice");
        }
    }

    private String body(JsonParser parser, String text) throws IOException {
        if (parser.currentToken().isScalarValue()) {
            String content = parser.getText();
            if (!StandardCharsets.UTF_8.newEncoder().canEncode(content))
                invalid("body", "has half of a surrogate pair");
            return content;
        }
        int start = (int) parser.currentTokenLocation().getCharOffset();
        parser.skipChildren();
        return text.substring(start, (int) parser.currentTokenLocation().getCharOffset() + 1);
    }

    private void broken(String what) {
        if (defect == null) defect = new Problem(ErrorCode.INVALID, "The frame " + what + ".", REMEDY);
    }

    private void invalid(String path, String message) {
        if (defect == null)
            defect = Problem.invalid(path.substring(0, Math.min(path.length(), LONGEST_NAME)), message, REMEDY);
    }
}
