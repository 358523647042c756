package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster says it has. Muster's own use is no part of it, so a stale report cannot sell room twice.
 *
 * @param nodes when not empty, each instance is bound to one of them and must fit there
 * @param runs what the cluster can run
 * @param identity the same under whatever name or address the cluster is registered, where its provider can tell
 */
public record Room(
        @Default("{}") Resources total,
        @Default("{}") Resources usedByOthers,
        List<Node> nodes,
        List<RunKind> runs,
        @Nullable String identity) {
    /** One host. A counter that it does not have is limited for the cluster as a whole only. */
    public record Node(
            String name,
            boolean ready,
            @Default("{}") Resources total,
            @Default("{}") Resources usedByOthers) {}

    public Room {
        nodes = List.copyOf(nodes);
        runs = List.copyOf(runs);
    }

    public Room(Resources total, Resources usedByOthers, List<Node> nodes, List<RunKind> runs) {
        this(total, usedByOthers, nodes, runs, null);
    }
}
