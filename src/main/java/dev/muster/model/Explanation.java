package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why an instance is where it is, or where a workload's next instance would go, and why not elsewhere. It is worked
 * out on the fleet as it is now.
 *
 * @param candidates the best clusters, in order; for an instance, its own is always among them
 * @param ruledOut how many clusters each filter removed
 */
public record Explanation(
        String summary,
        @AlwaysShown List<Candidate> candidates,
        @AlwaysShown List<RuledOut> ruledOut,
        @Nullable String nearestMiss) {
    /**
     * A cluster that has room.
     *
     * @param current whether the instance is on it
     * @param parts each score before it is weighted
     * @param tier its position in {@code placement.tiers}
     * @param fits how many instances it has room for
     */
    public record Candidate(
            String cluster,
            String clusterNamespace,
            boolean current,
            double score,
            Parts parts,
            @Nullable Double price,
            @Nullable Double distanceKm,
            @Nullable Integer tier,
            int fits) {}

    /** The higher, the better; 1 is the best. */
    public record Parts(double price, double distance, double room, double balance) {}

    /** The filter is a stable word; the reason reads on from "3 clusters". */
    public record RuledOut(String filter, int clusters, String reason) {}

    public Explanation {
        candidates = List.copyOf(candidates);
        ruledOut = List.copyOf(ruledOut);
    }
}
