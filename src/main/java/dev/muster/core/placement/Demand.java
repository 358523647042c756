package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.Key;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A request for places.
 *
 * @param presence where the replicas that stay are
 * @param avoided uids of clusters to use only when no other has room
 * @param excluded uids of clusters not to use at all
 * @param healthyBy if set, only clusters that have been healthy since then, or longer
 */
public record Demand(
        Key workload,
        Shape shape,
        int count,
        Presence presence,
        Set<String> avoided,
        Set<String> excluded,
        @Nullable Instant healthyBy) {
    public Demand {
        avoided = Set.copyOf(avoided);
        excluded = Set.copyOf(excluded);
    }

    public static Demand of(Key workload, Shape shape, int count) {
        return new Demand(workload, shape, count, Presence.NONE, Set.of(), Set.of(), null);
    }

    /** With these fences in the place of its own. */
    public Demand fenced(List<Fence> fences) {
        return fences.equals(shape.fences())
                ? this
                : new Demand(workload, shape.fenced(fences), count, presence, avoided, excluded, healthyBy);
    }

    /** Whether an offer for the other demand also answers this one. */
    public boolean asksLike(Demand other) {
        return shape.equals(other.shape)
                && excluded.equals(other.excluded)
                && (healthyBy == null) == (other.healthyBy == null);
    }

    /** The first hard rule that keeps this demand off the cluster, room and limits on counts aside. */
    public @Nullable Filter rulesOut(Cluster cluster) {
        Filter broken = Constraints.broken(shape, cluster);
        return broken != null || !passesOver(cluster) ? broken : Filter.LEFT;
    }

    boolean passesOver(Cluster cluster) {
        Instant since = cluster.status().health().since();
        return excluded.contains(cluster.uid()) || (healthyBy != null && since != null && since.isAfter(healthyBy));
    }
}
