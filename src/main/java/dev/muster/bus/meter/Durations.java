package dev.muster.bus.meter;

import java.util.Arrays;
import java.util.List;

/** A histogram for one event loop. */
public final class Durations {
    /** In seconds. */
    public static final List<Double> BOUNDS =
            List.of(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0);

    private final long[] counts = new long[BOUNDS.size() + 1];
    private double sum;

    /** Counts the time since that value of {@link System#nanoTime}. */
    public void since(long began) {
        add((System.nanoTime() - began) / 1e9);
    }

    void add(double seconds) {
        int bucket = 0;
        while (bucket < BOUNDS.size() && seconds > BOUNDS.get(bucket)) bucket++;
        counts[bucket]++;
        sum += seconds;
    }

    public Sample as(Meter meter) {
        return new Sample(meter, List.of(), sum, Arrays.stream(counts).boxed().toList());
    }
}
