package dev.muster.service.bridge;

import dev.muster.bus.RequestId;
import dev.muster.format.Json;
import dev.muster.model.AlwaysShown;
import dev.muster.model.Problem;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.ReplyFailure;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes the frames that go to a client, each with its length before it. */
final class Frames {
    private static final byte[] BODY = ",\"body\":".getBytes(StandardCharsets.UTF_8);

    private Frames() {}

    record Pong(String type) {}

    record Message(String type, String address, @AlwaysShown Map<String, String> headers, boolean send) {}

    /** Stock clients hand on only the failure's code, type and message, so the message is the problem's JSON too. */
    record Failure(
            String type,
            @Nullable String address,
            @Nullable String sourceAddress,
            Map<String, String> headers,
            int failureCode,
            String failureType,
            String message,
            Problem body) {}

    static Buffer pong() {
        return frame(new Pong("pong"));
    }

    static Buffer reply(Frame request, Answer answer) {
        var headers = new TreeMap<>(Map.of(RequestId.FIELD, request.id().text()));
        if (answer.etag() != null) headers.put("etag", answer.etag());
        return append(
                Buffer.buffer(),
                Json.showBytes(new Message("message", request.replyAddress(), headers, true)),
                answer.json());
    }

    static Buffer events(String address, List<byte[]> events) {
        byte[] head = Json.showBytes(new Message("message", address, Map.of(), false));
        Buffer frames = Buffer.buffer();
        for (byte[] event : events) append(frames, head, event);
        return frames;
    }

    static Buffer refusal(Frame request, Problem problem) {
        return refusal(
                request.refusalAddress(),
                request.address(),
                request.equals(Frame.NONE)
                        ? Map.of()
                        : Map.of(RequestId.FIELD, request.id().text()),
                problem);
    }

    static Buffer refusal(String address, String source, Problem problem) {
        return refusal(address, source, Map.of(), problem);
    }

    private static Buffer refusal(String address, String source, Map<String, String> headers, Problem problem) {
        return frame(new Failure(
                "err",
                address.isEmpty() ? null : address,
                source.isEmpty() ? null : source,
                headers,
                problem.status(),
                ReplyFailure.RECIPIENT_FAILURE.name(),
                Json.show(problem),
                problem));
    }

    private static Buffer frame(Object value) {
        byte[] json = Json.showBytes(value);
        return Buffer.buffer(Integer.BYTES + json.length).appendInt(json.length).appendBytes(json);
    }

    /** The body is JSON already, and goes in before the head's closing brace. */
    private static Buffer append(Buffer frames, byte[] head, byte[] body) {
        return frames.appendInt(head.length + BODY.length + body.length)
                .appendBytes(head, 0, head.length - 1)
                .appendBytes(BODY)
                .appendBytes(body)
                .appendByte((byte) '}');
    }
}
