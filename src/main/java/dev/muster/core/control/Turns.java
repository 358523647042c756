package dev.muster.core.control;

import dev.muster.model.Key;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The workloads that wait to be put to the schedulers, by priority and then age, with how often each was asked for in vain. */
final class Turns {
    private record Turn(int priority, Instant since, long arrival, Key workload) {}

    private final NavigableSet<Turn> queue = new TreeSet<>(Comparator.comparingInt(Turn::priority)
            .reversed()
            .thenComparing(Turn::since)
            .thenComparingLong(Turn::arrival));
    private final Set<Key> queued = new HashSet<>();
    private final Map<Key, Integer> shortRounds = new HashMap<>();
    private long arrivals;

    boolean isEmpty() {
        return queue.isEmpty();
    }

    int size() {
        return queue.size();
    }

    void add(Workload workload) {
        Instant since = Objects.requireNonNullElse(workload.metadata().createdAt(), Instant.MAX);
        if (queued.add(workload.key()))
            queue.add(new Turn(workload.spec().priority(), since, arrivals++, workload.key()));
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
