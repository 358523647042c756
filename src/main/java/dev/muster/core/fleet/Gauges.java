package dev.muster.core.fleet;

import dev.muster.model.Instance;
import dev.muster.model.Resource;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalDouble;

/** What autoscaled instances bear, and how that has gone lately. None of it is stored, so a new controller watches afresh. */
public final class Gauges {
    private record Reading(double value, Instant time) {}

    private final Map<String, Map<String, Reading>> byInstance = new HashMap<>();
    private final Map<String, Trend> byWorkload = new HashMap<>();

    public void note(Instance instance, String metric, double value, Instant now) {
        byInstance.computeIfAbsent(instance.uid(), uid -> new HashMap<>(4)).put(metric, new Reading(value, now));
    }

    public OptionalDouble reading(Instance instance, String metric, Instant notBefore) {
        Reading reading = byInstance.getOrDefault(instance.uid(), Map.of()).get(metric);
        return reading == null || reading.time().isBefore(notBefore)
                ? OptionalDouble.empty()
                : OptionalDouble.of(reading.value());
    }

    public Trend trendOf(Workload workload) {
        return byWorkload.computeIfAbsent(workload.uid(), uid -> new Trend());
    }

    /** Of an instance or a workload that is gone. */
    public void forget(Resource resource) {
        (resource instanceof Instance ? byInstance : byWorkload).remove(resource.uid());
    }
}
