package dev.muster.model;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A component in an application: a {@link Component} by name, or one that is defined here.
 *
 * @param min the replicas that it starts with, and that must be ready for it to be active
 * @param max left out, the same
 * @param resources in place of the definition's, as is the host name; exports and payload are added to its own
 */
public record ComponentUse(
        @Nullable String alias,
        @Nullable String component,
        @Nullable Run run,
        @Nullable HostPort external,
        @Nullable Needs resources,
        List<String> exports,
        @Nullable String hostName,
        Map<String, String> payload,
        @Default("1") int min,
        @Nullable Integer max,
        @Nullable Autoscale autoscale,
        @Nullable Placement placement,
        @Default("{}") Failover failover,
        @Default("{}") Rollout rollout,
        boolean deleteVolumes) {
    public ComponentUse {
        Require.exactlyOne("component, run and external", component, run, external);
        if (component != null) Require.name("component", component);
        ApplicationSpec.requireAlias(alias, component);
        Require.between("min", min, 1, WorkloadSpec.MAX_REPLICAS);
        if (max != null) Require.between("max", max, min, WorkloadSpec.MAX_REPLICAS);
        Require.that(
                autoscale == null || (autoscale.min() == null && autoscale.max() == null),
                "autoscale",
                "takes no min and max here; put them beside it");
        ApplicationSpec.requireWhole(placement);
        exports = List.copyOf(exports);
        payload = Map.copyOf(payload);
    }

    /** Of a member of a group that the application says nothing about. */
    public static ComponentUse of(String component) {
        return new ComponentUse(
                null,
                component,
                null,
                null,
                null,
                List.of(),
                null,
                Map.of(),
                1,
                null,
                null,
                null,
                Failover.STANDARD,
                Rollout.STANDARD,
                false);
    }

    public String name() {
        return Objects.requireNonNull(alias != null ? alias : component);
    }
}
