package dev.muster.core.placement;

import dev.muster.model.Key;
import java.util.Set;

/**
 * A request for places.
 *
 * @param avoided uids of clusters to use only when no other has room
 * @param excluded uids of clusters not to use at all
 */
public record Demand(Key workload, Shape shape, int count, Set<String> avoided, Set<String> excluded) {
    public Demand {
        avoided = Set.copyOf(avoided);
        excluded = Set.copyOf(excluded);
    }

    /** Whether an offer for the other demand also answers this one. */
    public boolean asksLike(Demand other) {
        return shape.equals(other.shape) && excluded.equals(other.excluded);
    }
}
