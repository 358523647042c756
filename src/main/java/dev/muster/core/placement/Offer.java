package dev.muster.core.placement;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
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

    /** With a tally of these sites alone, by Muster's own rules, in the place of its scheduler's. */
    public Offer recounted(Demand demand, Collection<Site> sites) {
        Set<String> offered = candidates.stream().map(Candidate::clusterUid).collect(Collectors.toSet());
        Survey rest = Survey.of(
                demand,
                sites.stream().filter(site -> !offered.contains(site.uid())).toList());
        return new Offer(
                candidates,
                rest.tally().plus(Tally.of(Filter.NOT_OFFERED, rest.picks().size())),
                error);
    }

    public static Offer failed(String error) {
        return new Offer(List.of(), Tally.EMPTY, error);
    }
}
