package dev.muster.provider.kubernetes;

import dev.muster.provider.kubernetes.client.Deadline;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes one call for each of many items, a few at a time, and answers with what is done when its time is up. */
record Batch(Vertx vertx, Duration limit) {
    private static final int AT_ONCE = 8;

    /** An item that failed, or was not reached, is left out. It fails only when that is so for all. */
    <T, R> Future<List<R>> of(List<T> items, Function<T, Future<R>> call) {
        var waiting = new ArrayDeque<>(items);
        var results = new ArrayList<R>();
        var failures = new ArrayList<Throwable>();
        Function<T, Future<?>> step =
                item -> Future.succeededFuture(item).compose(call).andThen(done -> {
                    if (done.succeeded()) results.add(done.result());
                    else failures.add(done.cause());
                });
        List<Future<Void>> lanes = IntStream.range(0, AT_ONCE)
                .mapToObj(lane -> work(waiting, step))
                .toList();
        return Deadline.within(vertx, limit, Future.all(lanes).mapEmpty(), Future::succeededFuture)
                .compose(over -> {
                    waiting.clear();
                    return results.isEmpty() && !failures.isEmpty()
                            ? Future.failedFuture(failures.get(0))
                            : Future.succeededFuture(List.copyOf(results));
                });
    }

    private static <T> Future<Void> work(Deque<T> waiting, Function<T, Future<?>> step) {
        while (!waiting.isEmpty()) {
            Future<?> current = step.apply(waiting.remove());
            if (!current.isComplete()) return current.transform(done -> work(waiting, step));
        }
        return Future.succeededFuture();
    }
}
