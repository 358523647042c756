package dev.muster.service.rest;

import dev.muster.bus.BodyReading;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.model.ErrorCode;
import dev.muster.model.Spelling;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;

/** One body on its way in. All but its start waits outside the heap, which is left to the body that is being parsed. */
final class Upload {
    private static final int BLOCK_BYTES = BodyReading.SMALL_BYTES;

    /** A body must grow by this much in each period of {@link Limits#stall}, or end. */
    private static final int LEAST_PROGRESS = 64 << 10;

    private final Vertx vertx;
    private final Limits limits;
    private final Shares<Holder> room;
    private final Holder holder;
    private final HttpServerRequest request;
    private final int mostBytes;
    private final Promise<Void> whole = Promise.promise();
    private final List<ByteBuf> blocks = new ArrayList<>();
    private int size;
    private long held;
    private long timer = -1;

    Upload(Vertx vertx, Limits limits, Shares<Holder> room, Call call, int mostBytes) {
        this.vertx = vertx;
        this.limits = limits;
        this.room = room;
        this.holder = call.holder();
        this.request = call.request();
        this.mostBytes = mostBytes;
    }

    /** Completes when the body is whole. One that declares its length is refused before it is sent. Unless this throws, {@link #release} must follow. */
    Future<Void> start() {
        String length = request.getHeader(HttpHeaders.CONTENT_LENGTH);
        long declared = length == null ? BLOCK_BYTES : Query.checkedNumber("Content-Length", length, 0, Long.MAX_VALUE);
        reserve(declared);
        blocks.add(Unpooled.buffer(length == null ? 0 : (int) Math.min(declared, BLOCK_BYTES), BLOCK_BYTES));
        request.handler(this::take)
                .endHandler(end -> whole.tryComplete())
                .exceptionHandler(cause -> whole.tryFail(incomplete("The body broke off: " + cause.getMessage())));
        if (Bodies.awaitsContinue(request)) {
            request.headers().remove(HttpHeaders.EXPECT);
            request.response().writeContinue();
        }
        watch(0);
        return whole.future().andThen(done -> vertx.cancelTimer(timer));
    }

    int size() {
        return size;
    }

    /** A copy. Any thread may ask, between the body's end and its release. */
    byte[] bytes() {
        byte[] bytes = new byte[size];
        for (int i = 0; i < blocks.size(); i++)
            blocks.get(i).getBytes(0, bytes, i * BLOCK_BYTES, blocks.get(i).writerIndex());
        return bytes;
    }

    void release() {
        room.release(holder, held);
        blocks.forEach(ByteBuf::release);
        blocks.clear();
    }

    private void take(Buffer chunk) {
        if (whole.future().isComplete()) return;
        try {
            reserve((long) size + chunk.length());
        } catch (Refusal refusal) {
            whole.fail(refusal);
            return;
        }
        byte[] bytes = chunk.getBytes();
        for (int from = 0; from < bytes.length; ) {
            if (size == blocks.size() * BLOCK_BYTES)
                blocks.add(PooledByteBufAllocator.DEFAULT.directBuffer(BLOCK_BYTES, BLOCK_BYTES));
            int count = Math.min(bytes.length - from, blocks.size() * BLOCK_BYTES - size);
            blocks.get(blocks.size() - 1).writeBytes(bytes, from, count);
            from += count;
            size += count;
        }
    }

    /** A small body is never refused for the sake of others. */
    private void reserve(long bytes) {
        if (bytes > mostBytes) throw tooLarge();
        if (bytes <= Math.max(held, BodyReading.SMALL_BYTES)) return;
        if (!room.take(holder, bytes - held)) {
            throw new Refusal(
                    ErrorCode.OVERLOADED,
                    "The server is busy with other large requests. Nothing was done.",
                    "Try again shortly.");
        }
        held = bytes;
    }

    private void watch(int sizeBefore) {
        timer = vertx.setTimer(limits.stall().toMillis(), id -> {
            String period = Spelling.of(limits.stall());
            if (size - sizeBefore >= LEAST_PROGRESS) watch(size);
            else if (size == sizeBefore) whole.tryFail(incomplete("Nothing more of the body came for " + period + "."));
            else
                whole.tryFail(incomplete(
                        "The body comes too slowly: less than %d KiB in %s.".formatted(LEAST_PROGRESS >> 10, period)));
        });
    }

    private static Refusal incomplete(String detail) {
        return new Refusal(ErrorCode.INVALID, detail, "Send the request again.");
    }

    private Refusal tooLarge() {
        return new Refusal(
                ErrorCode.TOO_LARGE,
                "The body is larger than the " + mostBytes / Limits.MIB + " MiB that this route takes.",
                "Send less at once. /api/v1/apply takes many resources, up to " + Limits.APPLY_BYTES / Limits.MIB
                        + " MiB.");
    }
}
