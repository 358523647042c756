package dev.muster.service.dispatcher;

import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Lanes by the time at which each is due. */
final class Agenda {
    private record Entry(Instant due, long arrival, Lane lane) implements Comparable<Entry> {
        @Override
        public int compareTo(Entry other) {
            int byTime = due.compareTo(other.due);
            return byTime != 0 ? byTime : Long.compare(arrival, other.arrival);
        }
    }

    private final NavigableSet<Entry> byTime = new TreeSet<>();
    private final Map<Lane, Entry> byLane = new HashMap<>();
    private long arrivals;

    void put(Lane lane, Instant due) {
        Entry earlier = byLane.get(lane);
        if (earlier != null && earlier.due().equals(due)) return;
        if (earlier != null) byTime.remove(earlier);
        var entry = new Entry(due, arrivals++, lane);
        byLane.put(lane, entry);
        byTime.add(entry);
    }

    void remove(Lane lane) {
        Entry entry = byLane.remove(lane);
        if (entry != null) byTime.remove(entry);
    }

    /** {@link Instant#MAX} when it is empty. */
    Instant firstDue() {
        return byTime.isEmpty() ? Instant.MAX : byTime.first().due();
    }

    int dueBy(Instant now) {
        return (int)
                byTime.stream().takeWhile(entry -> !entry.due().isAfter(now)).count();
    }

    Lane takeFirst() {
        Lane lane = byTime.first().lane();
        remove(lane);
        return lane;
    }

    void clear() {
        byTime.clear();
        byLane.clear();
    }
}
