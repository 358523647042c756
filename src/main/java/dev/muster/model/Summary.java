package dev.muster.model;

import java.util.Map;

/** The fleet at a glance. Counts are by phase, as it is spelled in documents; a phase with none is left out. */
public record Summary(
        @AlwaysShown Map<String, Long> clusters,
        @AlwaysShown Map<String, Long> workloads,
        @AlwaysShown Map<String, Long> instances,
        @Default("{}") Hold failover) {
    public static final Summary EMPTY = new Summary(Map.of(), Map.of(), Map.of(), Hold.NONE);

    /** Whether failover is held because too many clusters vanished at once. */
    public record Hold(boolean held, @Default("") String reason) {
        public static final Hold NONE = new Hold(false, "");
    }

    public Summary {
        clusters = Map.copyOf(clusters);
        workloads = Map.copyOf(workloads);
        instances = Map.copyOf(instances);
    }
}
