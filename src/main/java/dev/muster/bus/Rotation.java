package dev.muster.bus;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Runs jobs one at a time, and their owners take turns: a job waits for one of each other owner, however many those have
 * in line. It is for one verticle, which bounds the lines.
 */
public final class Rotation<K> {
    /** In the order of their turns. An owner stays first while its job runs. */
    private final Map<K, Deque<Supplier<Future<?>>>> lines = new LinkedHashMap<>();

    private boolean running;

    public <T> Future<T> run(K owner, Supplier<Future<T>> job) {
        Promise<T> result = Promise.promise();
        lines.computeIfAbsent(owner, first -> new ArrayDeque<>())
                .add(() -> Future.succeededFuture().compose(turn -> job.get()).andThen(result));
        if (!running) advance();
        return result.future();
    }

    /** A loop, since a long line of jobs that end at once would overflow the stack. */
    private void advance() {
        running = true;
        while (!lines.isEmpty()) {
            K owner = lines.keySet().iterator().next();
            Future<?> job = Objects.requireNonNull(lines.get(owner)).remove().get();
            if (!job.isComplete()) {
                job.onComplete(done -> {
                    sendToTheBack(owner);
                    advance();
                });
                return;
            }
            sendToTheBack(owner);
        }
        running = false;
    }

    private void sendToTheBack(K owner) {
        Deque<Supplier<Future<?>>> line = Objects.requireNonNull(lines.remove(owner));
        if (!line.isEmpty()) lines.put(owner, line);
    }
}
