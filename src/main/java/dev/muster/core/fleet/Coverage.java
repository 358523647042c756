package dev.muster.core.fleet;

import dev.muster.model.Cluster;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * For a workload that runs on each cluster or node: the clusters that were found to have just what they should, until
 * they or its instances there change. So a look at it costs as much as changed, and not as much as the fleet is large.
 */
public final class Coverage {
    private final Map<String, Integer> settled = new HashMap<>();
    private Set<String> unsettled = new LinkedHashSet<>();
    private int wantedOnSettled;
    private @Nullable Object terms;

    /** What was settled stays so only while it is judged by equal terms. */
    public void judgeBy(Object newTerms, Collection<Cluster> clusters) {
        if (!newTerms.equals(terms)) clusters.forEach(cluster -> unsettle(cluster.uid()));
        terms = newTerms;
    }

    /** The uids of those that need a look. Each must then be settled or unsettled again. */
    public Set<String> takeUnsettled() {
        Set<String> taken = unsettled;
        unsettled = new LinkedHashSet<>();
        return taken;
    }

    public void settle(String clusterUid, int wanted) {
        if (wanted > 0) settled.put(clusterUid, wanted);
        wantedOnSettled += wanted;
    }

    public void unsettle(String clusterUid) {
        wantedOnSettled -= Objects.requireNonNullElse(settled.remove(clusterUid), 0);
        unsettled.add(clusterUid);
    }

    public int wantedOnSettled() {
        return wantedOnSettled;
    }
}
