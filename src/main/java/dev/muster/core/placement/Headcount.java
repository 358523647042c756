package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.Placement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@link Presence} that changes as replicas come and go, with the rules that depend on it. */
public final class Headcount {
    private final Placement placement;
    private final int[] tiers;
    private final List<Map<String, Integer>> levels = new ArrayList<>();

    public Headcount(Placement placement, Presence start) {
        this.placement = placement;
        tiers = new int[placement.tiers().size()];
        for (int i = 0; i < Math.min(tiers.length, start.tiers().size()); i++)
            tiers[i] = start.tiers().get(i);
        for (int i = 0; i < placement.spread().size(); i++)
            levels.add(new HashMap<>(i < start.levels().size() ? start.levels().get(i) : Map.of()));
    }

    public static boolean hasLimits(Placement placement) {
        for (Placement.Spread level : placement.spread()) {
            if (level.max() != null) return true;
        }
        return !placement.tiers().isEmpty() && placement.tiers().stream().anyMatch(tier -> tier.max() != null);
    }

    /** False where the placement has neither tiers nor spread, so that nothing is counted. */
    public boolean matters() {
        return tiers.length > 0 || !levels.isEmpty();
    }

    public Presence presence() {
        if (!matters()) return Presence.NONE;
        return new Presence(
                Arrays.stream(tiers).boxed().toList(),
                levels.stream().<Map<String, Integer>>map(Map::copyOf).toList());
    }

    public void add(Cluster cluster) {
        count(cluster, 1);
    }

    public void remove(Cluster cluster) {
        count(cluster, -1);
    }

    /** Whether one more replica there keeps to every {@code max}. */
    public boolean allows(Cluster cluster) {
        int tier = Position.tierOf(placement, cluster);
        Integer most = tier < tiers.length ? placement.tiers().get(tier).max() : null;
        if (most != null && tiers[tier] >= most) return false;
        for (int level = 0; level < levels.size(); level++) {
            Integer max = placement.spread().get(level).max();
            if (max != null && at(level, cluster) >= max) return false;
        }
        return true;
    }

    /** Below zero when the first cluster is the better for one more replica: in an earlier tier, or less crowded. */
    public int compare(Cluster one, Cluster other) {
        int order = tiers.length == 0
                ? 0
                : Integer.compare(Position.tierOf(placement, one), Position.tierOf(placement, other));
        for (int level = 0; order == 0 && level < levels.size(); level++)
            order = Integer.compare(at(level, one), at(level, other));
        return order;
    }

    /** The replicas on the cluster itself, if the spread is by cluster; else 0. */
    int onCluster(Cluster cluster) {
        for (int level = 0; level < levels.size(); level++) {
            if (placement.spread().get(level).by().equals(Placement.BY_CLUSTER)) return at(level, cluster);
        }
        return 0;
    }

    private int at(int level, Cluster cluster) {
        return levels.get(level)
                .getOrDefault(Position.valueOf(placement.spread().get(level).by(), cluster), 0);
    }

    private void count(Cluster cluster, int change) {
        int tier = Position.tierOf(placement, cluster);
        if (tier < tiers.length) tiers[tier] += change;
        for (int level = 0; level < levels.size(); level++) {
            levels.get(level)
                    .merge(
                            Position.valueOf(placement.spread().get(level).by(), cluster),
                            change,
                            (was, more) -> was + more == 0 ? null : was + more);
        }
    }
}
