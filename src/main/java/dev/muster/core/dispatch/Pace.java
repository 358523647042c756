package dev.muster.core.dispatch;

import dev.muster.model.Require;
import java.time.Duration;

/**
 * How often a cluster is called, and for how much at a time.
 *
 * @param soon the first pause before a retry, or before a look at what is in transition; it doubles
 * @param interval the longest pause, and the one between listings when nothing changes
 * @param batch the most instances in one start or stop
 */
public record Pace(Duration soon, Duration interval, int batch) {
    private static final Duration SOON = Duration.ofMillis(100);
    private static final int BATCH = 200;

    public Pace {
        Require.atLeast("soon", soon, Duration.ofMillis(1));
        Require.atLeast("interval", interval, soon);
        Require.between("batch", batch, 1, Integer.MAX_VALUE);
    }

    public static Pace every(Duration interval) {
        return new Pace(interval.compareTo(SOON) < 0 ? interval : SOON, interval, BATCH);
    }

    Duration longerThan(Duration pause) {
        Duration doubled = pause.plus(pause);
        return doubled.compareTo(interval) < 0 ? doubled : interval;
    }
}
