package dev.muster.model;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a workload's instances may go, and where they had better.
 *
 * @param spread levels, the widest first
 * @param tiers filled in this order and emptied in reverse; a cluster belongs to the first that it matches
 * @param prefer left out, price, distance and room weigh the same
 * @param pack whether to fill the best cluster before the next
 * @param with workloads that each instance must be near
 * @param awayFrom workloads that no instance may be near
 */
public record Placement(
        @Default("{}") Where where,
        List<Spread> spread,
        List<Tier> tiers,
        @Nullable Near near,
        @Nullable Weights prefer,
        boolean pack,
        List<Taint.Toleration> tolerations,
        List<Neighbour> with,
        List<Neighbour> awayFrom,
        @Default("refuse") WhenFull whenFull) {
    public static final Placement ANYWHERE = new Placement(
            Where.ANYWHERE, List.of(), List.of(), null, null, false, List.of(), List.of(), List.of(), WhenFull.REFUSE);
    public static final String BY_CLUSTER = "cluster";
    public static final String BY_LABEL = "label:";
    /** With keys that commas part. A cluster's value is the first of them that it has. */
    public static final String BY_ANY_LABEL = "anyLabel:";

    static final List<String> LEVELS = List.of(BY_CLUSTER, "zone", "region", "country", "operator", "provider");
    private static final int MOST_RULES = 32;

    /** What becomes of a request for more than can be placed. */
    public enum WhenFull {
        REFUSE,
        WAIT
    }

    /** As evenly as room allows, and never more than {@code max} replicas for one value. */
    public record Spread(String by, @Nullable Integer max) {
        public Spread {
            by = level(by);
            if (max != null) Require.between("max", max, 1, WorkloadSpec.MAX_REPLICAS);
        }
    }

    public record Tier(@Default("{}") Where where, @Nullable Integer max) {
        public Tier {
            if (max != null) Require.between("max", max, 0, WorkloadSpec.MAX_REPLICAS);
        }
    }

    public record Near(
            double latitude, double longitude, @Nullable Double withinKm) {
        public Near {
            Require.between("latitude", latitude, -90, 90);
            Require.between("longitude", longitude, -180, 180);
            if (withinKm != null) Require.between("withinKm", withinKm, 0, 100_000);
        }
    }

    /** Only their ratios matter. */
    public record Weights(
            @Default("0") double price,
            @Default("0") double distance,
            @Default("0") double room,
            @Default("0") double balance) {
        public static final Weights STANDARD = new Weights(1, 1, 1, 0);

        public Weights {
            Require.between("price", price, 0, 1e6);
            Require.between("distance", distance, 0, 1e6);
            Require.between("room", room, 0, 1e6);
            Require.between("balance", balance, 0, 1e6);
        }
    }

    /** Another workload of the namespace. Near it means that the value of {@code by} is that of one of its instances. */
    public record Neighbour(
            String workload, @Default(BY_CLUSTER) String by) {
        public Neighbour {
            Require.name("workload", workload);
            by = level(by);
        }
    }

    public Placement {
        Require.distinct("spread", spread, "by", Spread::by);
        Require.that(
                spread.size() + tiers.size() + with.size() + awayFrom.size() <= MOST_RULES,
                "",
                "must have at most " + MOST_RULES + " entries in spread, tiers, with and awayFrom together");
        for (int i = 0; i < awayFrom.size(); i++) requirePossible(with, awayFrom.get(i), "awayFrom[" + i + "]");
        spread = List.copyOf(spread);
        tiers = List.copyOf(tiers);
        tolerations = List.copyOf(tolerations);
        with = List.copyOf(with);
        awayFrom = List.copyOf(awayFrom);
    }

    public Weights weights() {
        return prefer == null ? Weights.STANDARD : prefer;
    }

    /** The names of the workloads in {@code with} and {@code awayFrom}. */
    public List<String> neighbours() {
        return with.isEmpty() && awayFrom.isEmpty()
                ? List.of()
                : Stream.concat(with.stream(), awayFrom.stream())
                        .map(Neighbour::workload)
                        .toList();
    }

    /** The same region but another cluster can be had. On the same cluster, nothing differs. */
    private static void requirePossible(List<Neighbour> with, Neighbour away, String field) {
        for (Neighbour near : with) {
            if (near.workload().equals(away.workload())
                    && (near.by().equals(away.by()) || near.by().equals(BY_CLUSTER)))
                throw new InvalidField(
                        field,
                        "cannot be met: it keeps away from %s by %s, which is also in with, by %s"
                                .formatted(Require.quoted(away.workload()), away.by(), near.by()));
        }
    }

    private static String level(String by) {
        if (by.regionMatches(true, 0, BY_ANY_LABEL, 0, BY_ANY_LABEL.length())) {
            List<String> keys = Stream.of(by.substring(BY_ANY_LABEL.length()).split(",", -1))
                    .map(String::strip)
                    .toList();
            keys.forEach(key -> Require.key("by", key));
            return BY_ANY_LABEL + String.join(",", keys);
        }
        if (by.regionMatches(true, 0, BY_LABEL, 0, BY_LABEL.length())) {
            String key = by.substring(BY_LABEL.length()).strip();
            Require.key("by", key);
            return BY_LABEL + key;
        }
        String level = by.toLowerCase(Locale.ROOT);
        Require.that(
                LEVELS.contains(level),
                "by",
                "must be one of " + String.join(", ", LEVELS) + ", or label:KEY; was " + Require.quoted(by));
        return level;
    }
}
