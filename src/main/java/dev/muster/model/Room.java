package dev.muster.model;

import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster says it has. Muster's own use is no part of it, so a stale report cannot sell room twice.
 *
 * @param nodes when not empty, each instance is bound to one of them and must fit there
 * @param runs what the cluster can run
 * @param identity the same under whatever name or address the cluster is registered, where its provider can tell
 * @param supports what it honours of a workload, beyond a program with its variables, ports and readiness check
 */
public record Room(
        @Default("{}") Resources total,
        @Default("{}") Resources usedByOthers,
        List<Node> nodes,
        List<RunKind> runs,
        @Nullable String identity,
        List<Feature> supports) {
    /** One host. A counter that it does not have is limited for the cluster as a whole only. */
    public record Node(
            String name,
            boolean ready,
            @Default("{}") Resources total,
            @Default("{}") Resources usedByOthers,
            @Default("{}") Gaps lacks) {
        public Node(String name, boolean ready, Resources total, Resources usedByOthers) {
            this(name, ready, total, usedByOthers, Gaps.NONE);
        }
    }

    /** What its cluster runs and supports, and one node does not. */
    public record Gaps(List<RunKind> runs, List<Feature> features) {
        public static final Gaps NONE = new Gaps(List.of(), List.of());

        public Gaps {
            runs = List.copyOf(runs);
            features = List.copyOf(features);
        }

        public boolean ruleOut(RunKind kind, List<Feature> needed) {
            return runs.contains(kind) || (!features.isEmpty() && !Collections.disjoint(features, needed));
        }
    }

    public Room {
        nodes = List.copyOf(nodes);
        runs = List.copyOf(runs);
        supports = supports.equals(Feature.ALL) ? Feature.ALL : List.copyOf(supports);
    }

    /** Of a cluster that declares no {@link Feature}. */
    public Room(Resources total, Resources usedByOthers, List<Node> nodes, List<RunKind> runs) {
        this(total, usedByOthers, nodes, runs, null, List.of());
    }
}
