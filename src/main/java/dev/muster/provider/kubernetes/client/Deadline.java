package dev.muster.provider.kubernetes.client;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Supplier;

/** A time limit that leaves the work running, and stays on the caller's event loop. */
public final class Deadline {
    private Deadline() {}

    /** The outcome of the work, or what {@code late} gives if the limit passes first. */
    public static <T> Future<T> within(Vertx vertx, Duration limit, Future<T> work, Supplier<Future<T>> late) {
        if (work.isComplete()) return work;
        Promise<Future<T>> first = Promise.promise();
        long timer = vertx.setTimer(Math.max(1, limit.toMillis()), id -> first.tryComplete(late.get()));
        work.onComplete(done -> {
            vertx.cancelTimer(timer);
            first.tryComplete(work);
        });
        return first.future().compose(outcome -> outcome);
    }
}
