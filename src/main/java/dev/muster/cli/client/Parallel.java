package dev.muster.cli.client;

import java.util.ArrayDeque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Makes several calls at a time, so that the server can commit them in batches. */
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
                results.accept(input, started.remove().get());
            }
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failed);
        } catch (InterruptedException stop) {
            throw Pause.interrupted();
        } finally {
            threads.shutdownNow();
        }
    }
}
