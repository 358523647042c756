package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Where a cluster stands in a placement's tiers and spread. Clusters of one position differ only in score, so the level
 * {@code cluster} is left blank here.
 */
record Position(int tier, List<String> values) {
    private static final Position ONLY = new Position(0, List.of());

    static Position of(Placement placement, Cluster cluster) {
        if (placement.spread().isEmpty() && placement.tiers().isEmpty()) return ONLY;
        var values = new ArrayList<String>(placement.spread().size());
        for (Placement.Spread level : placement.spread())
            values.add(level.by().equals(Placement.BY_CLUSTER) ? "" : valueOf(level.by(), cluster));
        return new Position(tierOf(placement, cluster), values);
    }

    /** One past the last for a cluster that is in none; 0 where there are no tiers. */
    static int tierOf(Placement placement, Cluster cluster) {
        int tier = 0;
        while (tier < placement.tiers().size()
                && Constraints.outside(placement.tiers().get(tier).where(), cluster) != null) tier++;
        return tier;
    }

    /** Clusters that lack the value share the empty one. A cluster in several zones counts for its first. */
    static String valueOf(String by, Cluster cluster) {
        ClusterSpec spec = cluster.spec();
        String value = switch (by) {
            case Placement.BY_CLUSTER -> cluster.uid();
            case "zone" -> spec.zones().isEmpty() ? null : spec.zones().get(0);
            case "region" -> spec.region();
            case "country" -> spec.location() == null ? null : spec.location().country();
            case "operator" -> spec.operator();
            case "provider" -> spec.provider();
            default ->
                by.startsWith(Placement.BY_LABEL)
                        ? cluster.metadata().labels().get(by.substring(Placement.BY_LABEL.length()))
                        : Stream.of(by.substring(Placement.BY_ANY_LABEL.length())
                                        .split(",", -1))
                                .filter(cluster.metadata().labels()::containsKey)
                                .findFirst()
                                .orElse(null);
        };
        return value == null ? "" : value;
    }
}
