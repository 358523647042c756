package dev.muster.core.placement;

import dev.muster.model.Cluster;
import java.util.Set;

/**
 * Keeps instances inside, or outside, the places where another workload is.
 *
 * @param values those of {@code by} at those places, as {@link Position#valueOf} gives them
 * @param evicts whether an instance that is already on the wrong side must move
 */
public record Fence(String by, Set<String> values, boolean inside, boolean evicts) {
    public Fence {
        values = Set.copyOf(values);
    }

    boolean admits(Cluster cluster) {
        return values.contains(Position.valueOf(by, cluster)) == inside;
    }
}
