package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.Descriptor;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.format.Json;
import dev.muster.model.Bytes;
import dev.muster.model.ErrorCode;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import dev.muster.rpc.Caller;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.internal.http.HttpServerRequestInternal;
import io.vertx.core.internal.http.HttpServerRequestWrapper;
import io.vertx.grpc.server.GrpcServerRequest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A call as the gRPC server sees it: only whole, plain messages that are within the limits reach it. The server alone
 * would gather any number of them at once, and unpack each to any size.
 */
final class Intake extends HttpServerRequestWrapper {
    static final Problem UNREADABLE =
            new Problem(ErrorCode.INVALID, "The message cannot be unpacked.", "Send it plain, or with gzip.");

    private static final int PREFIX_BYTES = 5;

    /** Carries a refusal to the method's handler. Whatever a caller sends under this name is removed. */
    private static final String REFUSAL = "muster-refusal";

    private final Holder holder;
    private final Shares<Holder> room;
    private final @Nullable Descriptor type;

    private Handler<Buffer> messages = unheard -> {};
    private Buffer frame = Buffer.buffer(PREFIX_BYTES);

    /** Of the message that is coming; negative while its prefix is. */
    private int length = -1;

    /** For the latest message, which may be in use until the next comes. */
    private long held;

    private long timer = -1;

    private boolean closed;

    /** @param type absent if there is no such method */
    Intake(HttpServerRequest request, Holder holder, Shares<Holder> room, @Nullable Descriptor type) {
        super((HttpServerRequestInternal) request);
        this.holder = holder;
        this.room = room;
        this.type = type;
        request.headers().remove(REFUSAL);
    }

    /** For a handler of invalid messages: why the message was kept from it, unless the server itself found the flaw. */
    static Optional<Problem> refusalOf(GrpcServerRequest<?, ?> call) {
        return Optional.ofNullable(call.headers().get(REFUSAL)).map(json -> Json.read(json, Problem.class));
    }

    @Override
    public HttpServerRequest handler(@Nullable Handler<Buffer> handler) {
        messages = handler == null ? unheard -> {} : handler;
        delegate.handler(this::take);
        return this;
    }

    /** When the call is over. May be called more than once. */
    void close() {
        closed = true;
        frame = Buffer.buffer(0);
        stopTimer();
        room.release(holder, held);
        held = 0;
    }

    private void take(Buffer chunk) {
        for (int from = 0; from < chunk.length() && !closed; ) {
            int count = Math.min(chunk.length() - from, PREFIX_BYTES + Math.max(0, length) - frame.length());
            frame.appendBuffer(chunk, from, count);
            from += count;
            if (length < 0 && frame.length() == PREFIX_BYTES) begin(frame.getUnsignedInt(1));
            if (!closed && length >= 0 && frame.length() == PREFIX_BYTES + length) finish();
        }
        if (!closed && frame.length() > 0 && timer < 0) {
            timer = context()
                    .setTimer(
                            Limits.MESSAGE_TIME.toMillis(),
                            id -> refuse(new Problem(
                                    ErrorCode.INVALID,
                                    "The message was not whole after " + Spelling.of(Limits.MESSAGE_TIME) + ".",
                                    "Send it again.")));
        }
    }

    private void begin(long announced) {
        if (!reserve(announced)) return;
        length = (int) announced;
        frame = Buffer.buffer(PREFIX_BYTES + length).appendBuffer(frame);
    }

    private void finish() {
        Buffer whole = frame;
        frame = Buffer.buffer(PREFIX_BYTES);
        length = -1;
        stopTimer();
        if (whole.getByte(0) != 0 && "gzip".equals(getHeader("grpc-encoding"))) whole = unpacked(whole);
        if (closed) return;
        if (type != null
                && whole.length() > Limits.FIELDS
                && FieldCount.exceeds(contentOf(whole), type, Limits.FIELDS)) {
            refuse(tooLarge(Limits.FIELDS + " fields"));
            return;
        }

        messages.handle(whole);
    }

    private Buffer unpacked(Buffer packed) {
        try (var gzip = new GZIPInputStream(new ByteArrayInputStream(contentOf(packed)))) {
            byte[] plain = gzip.readNBytes(Caller.MAX_MESSAGE_BYTES + 1);
            if (reserve(plain.length))
                return Buffer.buffer(PREFIX_BYTES + plain.length)
                        .appendByte((byte) 0)
                        .appendInt(plain.length)
                        .appendBytes(plain);
        } catch (IOException garbled) {
            refuse(UNREADABLE);
        }
        return packed;
    }

    private boolean reserve(long bytes) {
        room.release(holder, held);
        held = 0;
        long most = holder.hasToken() ? Caller.MAX_MESSAGE_BYTES : Limits.BYTES_OF_ADDRESS / 2;
        if (bytes > most) refuse(tooLarge(new Bytes(most) + (holder.hasToken() ? "" : " without a token")));
        else if (room.take(holder, bytes)) held = bytes;
        else
            refuse(new Problem(
                    ErrorCode.OVERLOADED,
                    "The server is busy with other large messages.",
                    "Send this one again shortly."));
        return !closed;
    }

    /** The reply is the method's to end. It hears of the refusal as of any message that the server finds too large. */
    private void refuse(Problem problem) {
        close();
        headers().set(REFUSAL, new String(Json.storeBytes(problem), StandardCharsets.UTF_8));
        messages.handle(Buffer.buffer()
                .appendByte((byte) 0)
                .appendInt(Caller.MAX_MESSAGE_BYTES + 1)
                .appendByte((byte) 0));
    }

    private void stopTimer() {
        if (timer >= 0) context().owner().cancelTimer(timer);
        timer = -1;
    }

    private static byte[] contentOf(Buffer frame) {
        return frame.getBytes(PREFIX_BYTES, frame.length());
    }

    private static Problem tooLarge(String most) {
        return new Problem(ErrorCode.TOO_LARGE, "A message may have " + most + " at most.", "Send less at once.");
    }
}
