package dev.muster.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one instance bears at present.
 *
 * @param instance its name; a route that has the name in its path takes none
 */
public record PushedMetrics(@Nullable String instance, Map<String, Double> metrics) {
    public PushedMetrics {
        if (instance != null) Require.name("instance", instance);
        Require.that(!metrics.isEmpty(), "metrics", "must have a value, as in {requestsInFlight: 12}");
        metrics.forEach((name, value) -> {
            Require.name("metrics", name);
            Require.that(
                    !Autoscale.isMeasured(name), "metrics." + name, "is measured by the cluster, and cannot be pushed");
            Require.between("metrics." + name, value, 0, 1e15);
        });
        metrics = Map.copyOf(metrics);
    }
}
