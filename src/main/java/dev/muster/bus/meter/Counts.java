package dev.muster.bus.meter;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A count for each constant of an enum, for one event loop. All are shown from the start, so that a first rise is seen. */
public final class Counts<E extends Enum<E>> {
    private final E[] kinds;
    private final long[] counts;

    public Counts(Class<E> type) {
        kinds = type.getEnumConstants();
        counts = new long[kinds.length];
    }

    @SuppressWarnings("EnumOrdinal") // It never leaves this object.
    public void add(E kind) {
        counts[kind.ordinal()]++;
    }

    public List<Sample> as(Meter meter) {
        return IntStream.range(0, kinds.length)
                .mapToObj(i -> meter.at((double) counts[i], kinds[i].name().toLowerCase(Locale.ROOT)))
                .toList();
    }
}
