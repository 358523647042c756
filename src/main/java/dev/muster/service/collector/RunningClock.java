package dev.muster.service.collector;

import dev.muster.model.Settings;
import java.util.function.LongSupplier;

/**
 * Milliseconds during which the collector was running. It all but stands still while the process is paused or starved,
 * so that our own stall uses up no cluster's time to answer. It must be read at least once a tick.
 */
final class RunningClock {
    private static final long SHORTEST_STALL_MILLIS = 250;
    private static final int MOST_TICKS_A_STEP = 4;

    private final LongSupplier realMillis;
    private final long tickMillis;
    private final long stallMillis;
    private long lastReal;
    private long now;
    private int stalls;

    RunningClock(LongSupplier realMillis, Settings.Collector settings) {
        this.realMillis = realMillis;
        long timeout = settings.timeout().toMillis();
        this.tickMillis = Math.max(1, Math.min(50, Math.min(settings.interval().toMillis(), timeout) / 10));
        this.stallMillis = Math.max(SHORTEST_STALL_MILLIS, timeout / 2);
        this.lastReal = realMillis.getAsLong();
    }

    long tickMillis() {
        return tickMillis;
    }

    long now() {
        long real = realMillis.getAsLong();
        long gap = real - lastReal;
        lastReal = real;
        if (gap > stallMillis) stalls++;
        now += Math.min(gap, MOST_TICKS_A_STEP * tickMillis);
        return now;
    }

    /** How many stalls, up to the last reading, were long enough to run out a provider's own time limits. */
    int stalls() {
        return stalls;
    }
}
