package dev.muster.core.fleet;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts, for each namespace, the clusters of some sort that are open to it. */
final class Audiences {
    private final Predicate<Cluster> counts;
    private final Map<String, Integer> byNamespace = new HashMap<>();

    Audiences(Predicate<Cluster> counts) {
        this.counts = counts;
    }

    void replace(@Nullable Cluster before, @Nullable Cluster after) {
        if (before != null
                && after != null
                && counts.test(before) == counts.test(after)
                && before.spec().sharedWith().equals(after.spec().sharedWith())) return;
        add(before, -1);
        add(after, 1);
    }

    int openTo(String namespace) {
        return byNamespace.getOrDefault(namespace, 0) + byNamespace.getOrDefault(ClusterSpec.EVERY_NAMESPACE, 0);
    }

    private void add(@Nullable Cluster cluster, int change) {
        if (cluster == null || !counts.test(cluster)) return;
        for (String namespace : audienceOf(cluster))
            byNamespace.merge(namespace, change, (was, more) -> was + more == 0 ? null : was + more);
    }

    private static Set<String> audienceOf(Cluster cluster) {
        List<String> others = cluster.spec().sharedWith();
        if (others.contains(ClusterSpec.EVERY_NAMESPACE)) return Set.of(ClusterSpec.EVERY_NAMESPACE);
        var audience = new HashSet<>(others);
        audience.add(cluster.metadata().namespace());
        return audience;
    }
}
