package dev.muster.model;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What each instance should bear on average. The target that needs the most replicas wins.
 *
 * @param cpu in percent of what it requests, or of one core if it requests none
 * @param memory in percent of what it requests, or of 1Gi
 * @param requestsInFlight a metric that instances push, as are those of {@code metrics}
 * @param scaleDownAfter how long fewer must have been enough
 */
public record Autoscale(
        @Nullable Integer min,
        @Nullable Integer max,
        @Nullable Double cpu,
        @Nullable Double memory,
        @Nullable Double requestsInFlight,
        Map<String, Double> metrics,
        @Default("5m") Duration scaleDownAfter) {
    public static final String REQUESTS = "requestsInFlight";

    private static final int MOST_METRICS = 16;

    public Autoscale {
        if (min != null) Require.between("min", min, 1, WorkloadSpec.MAX_REPLICAS);
        if (max != null) Require.between("max", max, min == null ? 1 : min, WorkloadSpec.MAX_REPLICAS);
        Require.that(
                cpu != null || memory != null || requestsInFlight != null || !metrics.isEmpty(),
                "",
                "must have a target: cpu, memory, requestsInFlight or metrics");
        if (cpu != null) Require.between("cpu", cpu, 1, 10_000);
        if (memory != null) Require.between("memory", memory, 1, 10_000);
        if (requestsInFlight != null) Require.between(REQUESTS, requestsInFlight, 0.001, 1e12);
        Require.that(metrics.size() <= MOST_METRICS, "metrics", "must have at most " + MOST_METRICS + " entries");
        metrics.forEach((name, target) -> {
            Require.name("metrics", name);
            Require.that(
                    !List.of(Resources.CPU, Resources.MEMORY, REQUESTS).contains(name),
                    "metrics." + name,
                    "has a field of its own, beside metrics");
            Require.between("metrics." + name, target, 0.001, 1e12);
        });
        Require.between("scaleDownAfter", scaleDownAfter, Duration.ofSeconds(1), Duration.ofDays(1));
        metrics = Map.copyOf(metrics);
    }

    public int least() {
        return Objects.requireNonNullElse(min, 1);
    }

    public int most() {
        return Objects.requireNonNullElse(max, least());
    }

    public int clamp(int replicas) {
        return Math.max(least(), Math.min(most(), replicas));
    }

    public Autoscale between(int least, int most) {
        return new Autoscale(least, most, cpu, memory, requestsInFlight, metrics, scaleDownAfter);
    }

    /** By metric. */
    public SortedMap<String, Double> targets() {
        var targets = new TreeMap<>(metrics);
        if (cpu != null) targets.put(Resources.CPU, cpu);
        if (memory != null) targets.put(Resources.MEMORY, memory);
        if (requestsInFlight != null) targets.put(REQUESTS, requestsInFlight);
        return targets;
    }

    /** Whether clusters measure it. Instances push the others. */
    public static boolean isMeasured(String metric) {
        return metric.equals(Resources.CPU) || metric.equals(Resources.MEMORY);
    }
}
