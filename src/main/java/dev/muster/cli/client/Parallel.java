package dev.muster.cli.client;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes several calls at a time, so that the server can commit them in batches, and neither side waits for the other. */
public final class Parallel {
    private static final int IN_FLIGHT = 16;

    private Parallel() {}

    /** Hands over the results in order, on the calling thread. What either function throws ends it all. */
    public static <T, R> void each(List<T> inputs, Function<T, R> call, BiConsumer<T, R> results) {
        ExecutorService threads = Executors.newFixedThreadPool(IN_FLIGHT);
        var started = new ArrayDeque<FutureTask<R>>();
        Iterator<T> unstarted = inputs.iterator();
        try {
            for (T input : inputs) {
                while (started.size() < IN_FLIGHT && unstarted.hasNext()) {
                    T next = unstarted.next();
                    started.add(new FutureTask<>(() -> call.apply(next)));
                    threads.execute(started.getLast());
                }
                results.accept(input, resultOf(started.remove()));
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** For calls of which each result names the next: that one is made while the result is handed over. */
    static <T, R> void chain(T first, Function<T, R> call, Function<R, Optional<T>> next, Consumer<R> results) {
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try {
            R result = call.apply(first);
            while (true) {
                Optional<Future<R>> coming = next.apply(result).map(input -> thread.submit(() -> call.apply(input)));
                results.accept(result);
                if (coming.isEmpty()) return;
                result = resultOf(coming.get());
            }
        } finally {
            thread.shutdownNow();
        }
    }

    private static <R> R resultOf(Future<R> call) {
        try {
            return call.get();
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failed);
        } catch (InterruptedException stop) {
            throw Pause.interrupted();
        }
    }
}
