package dev.muster.core.placement;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pool's best clusters for a demand.
 *
 * @param tally empty unless the question was exhaustive
 * @param error why the scheduler could not answer this one question
 */
public record Offer(
        List<Candidate> candidates, Tally tally, @Nullable String error) {
    /** Scores are absolute, so those of different pools compare. The higher is the better. */
    public record Candidate(String clusterUid, double score, int fits) {}

    public static Offer failed(String error) {
        return new Offer(List.of(), Tally.EMPTY, error);
    }
}
