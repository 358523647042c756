package dev.muster.core.control;

import dev.muster.model.Key;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The workloads that wait to be put to the schedulers, the oldest first, with how often each has been asked for in vain. */
final class Turns {
    private record Turn(Instant since, long arrival, Key workload) {}

    private final NavigableSet<Turn> queue =
            new TreeSet<>(Comparator.comparing(Turn::since).thenComparingLong(Turn::arrival));
    private final Set<Key> queued = new HashSet<>();
    private final Map<Key, Integer> shortRounds = new HashMap<>();
    private long arrivals;

    boolean isEmpty() {
        return queue.isEmpty();
    }

    void add(Key workload, Instant since) {
        if (queued.add(workload)) queue.add(new Turn(since, arrivals++, workload));
    }

    Key next() {
        Key workload = Objects.requireNonNull(queue.pollFirst()).workload();
        queued.remove(workload);
        return workload;
    }

    /** How many rounds in a row fell short. */
    int shortRounds(Key workload) {
        return shortRounds.getOrDefault(workload, 0);
    }

    void fellShort(Key workload) {
        shortRounds.merge(workload, 1, Integer::sum);
    }

    void concluded(Key workload) {
        shortRounds.remove(workload);
    }
}
