package dev.muster.bus.meter;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One series, now.
 *
 * @param labels the values of the meter's labels, in their order
 * @param value of a histogram, the sum
 * @param buckets of a histogram, how many fell within each of {@link Durations#BOUNDS} and no lower one, and then beyond all
 * @param member absent for the process that is scraped
 */
public record Sample(
        Meter meter,
        List<String> labels,
        double value,
        List<Long> buckets,
        @Nullable String member) {
    Sample(Meter meter, List<String> labels, double value, List<Long> buckets) {
        this(meter, labels, value, buckets, null);
    }

    public Sample of(String other) {
        return new Sample(meter, labels, value, buckets, other);
    }

    /** For a gauge or a counter. */
    public Sample plus(Sample other) {
        return new Sample(meter, labels, value + other.value, buckets, member);
    }
}
