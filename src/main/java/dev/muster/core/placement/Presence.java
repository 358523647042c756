package dev.muster.core.placement;

import java.util.List;
import java.util.Map;

/**
 * How many replicas a workload has in each of its tiers, and at each value of each level of its spread. Both lists are
 * empty for a workload without such rules.
 */
public record Presence(List<Integer> tiers, List<Map<String, Integer>> levels) {
    public static final Presence NONE = new Presence(List.of(), List.of());
}
