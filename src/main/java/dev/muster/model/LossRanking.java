package dev.muster.model;

import java.util.List;

/**
 * Every single loss of one sort, the worst first.
 *
 * @param complete whether all were tried to their end; if not, it does not count as survivable
 * @param failing how many of those that were tried are not survivable
 */
public record LossRanking(
        long revision,
        String by,
        boolean survivable,
        boolean complete,
        String verdict,
        int total,
        int tried,
        int failing,
        @AlwaysShown List<Loss> losses,
        @AlwaysShown List<String> warnings) {

    /** The head of an {@link Impact}. The loss is written as a {@link ClusterChoice}. */
    public record Loss(
            String loss,
            boolean survivable,
            String verdict,
            boolean complete,
            boolean failoverHeld,
            Impact.Totals totals,
            Impact.Cost cost) {}
}
