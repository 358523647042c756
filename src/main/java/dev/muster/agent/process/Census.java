package dev.muster.agent.process;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lets the trees that are being ended on one thread share their passes over the process table. With a pass each,
 * stopping a host's instances would take time in the square of their number.
 */
public final class Census {
    private static final Duration FRESH = Duration.ofMillis(20);

    private List<ProcessTable.Row> rows = List.of();
    private final Map<Long, String> marks = new HashMap<>();
    private long passes;
    private long takenNanos;

    /** Makes sure of a fresh pass that is later than the one of that number, and gives its number. They count from 1. */
    long passAfter(long seen) {
        if (passes <= seen || System.nanoTime() - takenNanos > FRESH.toNanos()) {
            rows = ProcessTable.EXISTS ? ProcessTable.rows() : List.of();
            marks.clear();
            passes++;
            takenNanos = System.nanoTime();
        }
        return passes;
    }

    /** Those that started no earlier than the given one, in the same boot. */
    List<ProcessTable.Row> since(ProcessId first) {
        return rows.stream()
                .filter(row ->
                        row.id().started() >= first.started() && row.id().boot().equals(first.boot()))
                .toList();
    }

    String markOf(long pid) {
        return marks.computeIfAbsent(pid, key -> ProcessTable.variable(key, ProcessTree.MARK));
    }
}
