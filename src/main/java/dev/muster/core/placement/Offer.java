package dev.muster.core.placement;

import java.util.List;

/** One pool's best clusters for a demand. The tally is empty unless the question was exhaustive. */
public record Offer(List<Candidate> candidates, Tally tally) {
    /** Scores are absolute, so those of different pools compare. The higher is the better. */
    public record Candidate(String clusterUid, double score, int fits) {}
}
