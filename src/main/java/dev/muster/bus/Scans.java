package dev.muster.bus;

import dev.muster.core.limits.Holder;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Lets each caller run only a few reads of many rows at once, and keeps its others in a line of its own. The store serves
 * reads in the order of their coming, so a caller's whole share of requests would otherwise stand before everyone's next
 * read, and be in memory together. It is for one verticle, which bounds the lines.
 */
public final class Scans {
    /** As many as the store has connections for reading. */
    static final int AT_ONCE = 4;

    private final Map<Holder, Line> lines = new HashMap<>();

    private static final class Line {
        final Deque<Supplier<Future<?>>> waiting = new ArrayDeque<>();
        int running;
    }

    /** Takes an id of the contract. The leftovers come from clouds, and one that hangs must hold up no list. */
    public static boolean include(String operation) {
        return operation.equals("getSummary") || (operation.startsWith("list") && !operation.equals("listLeftovers"));
    }

    public <T> Future<T> run(Holder holder, Supplier<Future<T>> scan) {
        Promise<T> result = Promise.promise();
        Line line = lines.computeIfAbsent(holder, first -> new Line());
        line.waiting.add(
                () -> Future.succeededFuture().compose(turn -> scan.get()).andThen(result));
        advance(holder, line);
        return result.future();
    }

    /** A loop, since a long line of scans that end at once would overflow the stack. */
    private void advance(Holder holder, Line line) {
        while (line.running < AT_ONCE && !line.waiting.isEmpty()) {
            line.running++;
            Future<?> scan = line.waiting.remove().get();
            if (scan.isComplete()) line.running--;
            else
                scan.onComplete(done -> {
                    line.running--;
                    advance(holder, line);
                });
        }
        if (line.running == 0) lines.remove(holder, line);
    }
}
