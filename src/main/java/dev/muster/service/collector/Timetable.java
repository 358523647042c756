package dev.muster.service.collector;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** When each of many things is next due, to the nearest tick. A thing has one time, and setting another replaces it. */
final class Timetable<T> {
    private final long tickMillis;
    private final TreeMap<Long, Slot<T>> slots = new TreeMap<>();
    private final Map<T, Slot<T>> slotOf = new HashMap<>();

    private static final class Slot<T> {
        final long tick;
        final Set<T> things = new LinkedHashSet<>();

        Slot(long tick) {
            this.tick = tick;
        }
    }

    Timetable(long tickMillis) {
        this.tickMillis = tickMillis;
    }

    void set(T thing, long dueMillis) {
        remove(thing);
        Slot<T> slot = slots.computeIfAbsent((dueMillis + tickMillis - 1) / tickMillis, Slot::new);
        slot.things.add(thing);
        slotOf.put(thing, slot);
    }

    void remove(T thing) {
        Slot<T> slot = slotOf.remove(thing);
        if (slot != null && slot.things.remove(thing) && slot.things.isEmpty()) slots.remove(slot.tick);
    }

    /** Takes out the thing that has been due for longest, if any is. */
    @Nullable
    T takeDue(long nowMillis) {
        var first = slots.firstEntry();
        if (first == null || first.getKey() * tickMillis > nowMillis) return null;
        T thing = first.getValue().things.iterator().next();
        remove(thing);
        return thing;
    }
}
