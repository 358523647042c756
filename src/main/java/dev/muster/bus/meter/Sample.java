package dev.muster.bus.meter;

import java.util.List;

/**
 * One series, now.
 *
 * @param labels the values of the meter's labels, in their order
 * @param value of a histogram, the sum
 * @param buckets of a histogram, how many fell within each of {@link Durations#BOUNDS} and no lower one, and then beyond all
 */
public record Sample(Meter meter, List<String> labels, double value, List<Long> buckets) {}
