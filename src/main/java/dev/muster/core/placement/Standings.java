package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.Explanation;
import dev.muster.model.Placement;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clusters that could take one instance, in the order in which the planner would try them, for people to read. */
public record Standings(List<Explanation.Candidate> candidates, Tally tally) {
    /** The candidate with the given uid is marked as current. */
    public static Standings of(Demand demand, Collection<Site> sites, @Nullable String currentUid) {
        Survey survey = Survey.of(demand, sites);
        var headcount = new Headcount(demand.shape().placement(), demand.presence());
        List<Explanation.Candidate> candidates = survey.picks().stream()
                .filter(pick -> headcount.allows(pick.site().cluster()))
                .sorted(Comparator.comparing((Pick pick) ->
                                demand.avoided().contains(pick.site().uid()))
                        .thenComparing(pick -> pick.site().cluster(), headcount::compare)
                        .thenComparing(Comparator.naturalOrder()))
                .map(pick -> describe(
                        demand.shape(),
                        pick.site(),
                        pick.seat(),
                        pick.site().uid().equals(currentUid)))
                .toList();
        return new Standings(
                candidates,
                survey.tally().plus(Tally.of(Filter.LIMIT, survey.picks().size() - candidates.size())));
    }

    private static Explanation.Candidate describe(Shape shape, Site site, Seat seat, boolean current) {
        Placement placement = shape.placement();
        Cluster cluster = site.cluster();
        double km = placement.near() == null ? Double.NaN : Geography.distanceKm(placement.near(), cluster);
        Explanation.Parts parts = Scores.parts(placement, site, seat.resources());
        return new Explanation.Candidate(
                cluster.metadata().name(),
                cluster.metadata().namespace(),
                current,
                rounded(Scores.of(placement, cluster, site.limit(), site.free(), seat.resources())),
                new Explanation.Parts(
                        rounded(parts.price()),
                        rounded(parts.distance()),
                        rounded(parts.room()),
                        rounded(parts.balance())),
                cluster.spec().price(),
                Double.isNaN(km) ? null : Double.valueOf(Math.rint(km)),
                placement.tiers().isEmpty() ? null : Integer.valueOf(Position.tierOf(placement, cluster)),
                Fit.count(shape, site));
    }

    public static double rounded(double score) {
        return Math.rint(score * 10_000) / 10_000;
    }
}
