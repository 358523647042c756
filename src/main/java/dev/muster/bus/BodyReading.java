package dev.muster.bus;

import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.model.ErrorCode;
import dev.muster.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * Decides when the bodies of one port are parsed, which takes many times their size in memory. Small ones go at once,
 * larger ones one at a time, and of the largest only one is in memory until it is answered. Tokens take turns.
 */
public final class BodyReading {
    /** A body up to this size is parsed on the event loop, unless it may have aliases. */
    public static final int SMALL_BYTES = 16 << 10;

    private static final int BULK_BYTES = 1 << 20;
    private static final int BULK_VALUES = 300_000;
    private static final int BYTES_PER_VALUE = 4;
    private static final long VALUES_PER_HEAP = 600_000;
    private static final double HEAP_BYTES = 512 << 20;

    private static final Problem BUSY = new Problem(
            ErrorCode.OVERLOADED,
            "The documents of this caller's other requests take all of its share of memory. Nothing was done.",
            "Try again shortly, with fewer requests at once.");

    private final Vertx vertx;
    private final Rotation<Holder> parsing = new Rotation<>();
    private final Rotation<Holder> bulk = new Rotation<>();
    private final Shares<Holder> values = new Shares<>(
            VALUES_PER_HEAP * Math.max(1, Math.round(Runtime.getRuntime().maxMemory() / HEAP_BYTES)));

    /**
     * A body that has come whole.
     *
     * @param content is asked for only when it is parsed, which may be twice, and off the event loop
     * @param values in what was parsed, if aliases or a dialect can make that more than its size suggests
     */
    public record Body<T>(
            Holder holder, int bytes, Supplier<byte[]> content, Function<byte[], T> parse, ToLongFunction<T> values) {}

    public BodyReading(Vertx vertx) {
        this.vertx = vertx;
    }

    /** What was parsed counts against the holder while {@code use} lasts. */
    public <T, R> Future<R> read(Body<T> body, Function<T, Future<R>> use, Function<Problem, Future<R>> refuse) {
        if (body.bytes() > BULK_BYTES) return readInBulk(body, use);
        // A future of the answer, and not of the content, which would stay in memory with it.
        Function<T, Future<R>> weighed = content -> weigh(body, content, use, refuse);
        if (body.bytes() <= SMALL_BYTES) {
            byte[] content = body.content().get();
            if (!mayHaveAliases(content)) return weighed.apply(body.parse().apply(content));
        }
        return parsing.run(body.holder(), () -> parseAside(body).map(weighed)).compose(answer -> answer);
    }

    /** With YAML's aliases, a small body can be as much work as a large one. */
    private static boolean mayHaveAliases(byte[] content) {
        for (byte each : content) {
            if (each == '*') return true;
        }
        return false;
    }

    private <T, R> Future<R> weigh(
            Body<T> body, T content, Function<T, Future<R>> use, Function<Problem, Future<R>> refuse) {
        long weight = Math.max(body.bytes() / BYTES_PER_VALUE, body.values().applyAsLong(content));
        // It is parsed again in its turn, since it must not wait in this form.
        if (weight > BULK_VALUES) return readInBulk(body, use);
        if (!values.take(body.holder(), weight)) return refuse.apply(BUSY);
        return Future.succeededFuture(content).compose(use).andThen(done -> values.release(body.holder(), weight));
    }

    private <T, R> Future<R> readInBulk(Body<T> body, Function<T, Future<R>> use) {
        return bulk.run(body.holder(), () -> parseAside(body).compose(use));
    }

    private <T> Future<T> parseAside(Body<T> body) {
        return vertx.executeBlocking(() -> body.parse().apply(body.content().get()), false);
    }
}
