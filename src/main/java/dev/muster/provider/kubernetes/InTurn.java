package dev.muster.provider.kubernetes;

import io.vertx.core.Future;
import java.util.List;
import java.util.function.Function;

/** Calls that are made one after another. */
final class InTurn {
    private InTurn() {}

    /** It ends at the first that fails. */
    static <T> Future<Void> each(List<T> items, Function<T, Future<?>> call) {
        Future<Void> done = Future.succeededFuture();
        for (T item : items) done = done.compose(earlier -> call.apply(item).mapEmpty());
        return done;
    }
}
