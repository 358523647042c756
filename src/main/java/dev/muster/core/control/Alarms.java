package dev.muster.core.control;

import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** At most one time to look again for each key, the earliest first. */
final class Alarms<K extends Comparable<K>> {
    private record Alarm<K>(Instant time, K key) {}

    private final Map<K, Alarm<K>> byKey = new HashMap<>();
    private final NavigableSet<Alarm<K>> byTime =
            new TreeSet<>(Comparator.<Alarm<K>, Instant>comparing(Alarm::time).thenComparing(Alarm::key));

    void set(K key, @Nullable Instant time) {
        Alarm<K> alarm = time == null ? null : new Alarm<>(time, key);
        Alarm<K> earlier = alarm == null ? byKey.remove(key) : byKey.put(key, alarm);
        if (earlier != null) byTime.remove(earlier);
        if (alarm != null) byTime.add(alarm);
    }

    void ring(Instant now, Consumer<K> due) {
        ring(now, Integer.MAX_VALUE, due);
    }

    /** The rest stay set. */
    void ring(Instant now, int most, Consumer<K> due) {
        for (int rung = 0;
                rung < most && !byTime.isEmpty() && !byTime.first().time().isAfter(now);
                rung++) {
            K key = byTime.first().key();
            set(key, null);
            due.accept(key);
        }
    }
}
