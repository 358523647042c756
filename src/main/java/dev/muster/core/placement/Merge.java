package dev.muster.core.placement;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The places that the pools' offers give, on the sites as they now are.
 *
 * @param raced whether the offers had room for all, and some of it has been taken since
 * @param tally why there are no more, if they fall short of the demand
 */
public record Merge(List<Pick> picks, boolean raced, Tally tally) {
    /** A candidate that is detached by now, or that breaks a constraint, is passed over. */
    public static Merge of(Demand demand, List<Offer> offers, Function<String, Optional<Site>> sites) {
        var options = new LinkedHashMap<String, Planner.Option>();
        long offered = 0;
        boolean shrunk = false;
        for (Offer offer : offers) {
            for (Offer.Candidate candidate : offer.candidates()) {
                Site site = sites.apply(candidate.clusterUid())
                        .filter(found -> demand.rulesOut(found.cluster()) == null)
                        .orElse(null);
                offered += candidate.fits();
                shrunk |= site == null || Fit.count(demand.shape(), site) < candidate.fits();
                if (site != null)
                    options.putIfAbsent(site.uid(), new Planner.Option(site, candidate.score(), candidate.fits()));
            }
        }
        Planner.Plan plan = Planner.plan(demand, List.copyOf(options.values()));
        if (plan.picks().size() == demand.count()) return new Merge(plan.picks(), false, Tally.EMPTY);
        Tally own = Tally.ofFull(demand.shape(), plan.full()).plus(Tally.of(Filter.LIMIT, plan.atLimit()));
        return new Merge(
                plan.picks(),
                shrunk && offered >= demand.count(),
                offers.stream().map(Offer::tally).reduce(own, Tally::plus));
    }

    /** How many of the demand's instances these sites could hold. */
    public static int capacity(Demand demand, Collection<Site> sites) {
        List<Planner.Option> options = sites.stream()
                .filter(site -> demand.rulesOut(site.cluster()) == null)
                .map(site -> new Planner.Option(site, 0, demand.count()))
                .toList();
        return Planner.plan(demand, options).picks().size();
    }
}
