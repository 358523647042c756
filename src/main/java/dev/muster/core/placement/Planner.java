package dev.muster.core.placement;

import dev.muster.model.Cluster;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Places a demand's instances one at a time. Each goes to the earliest tier, then to the least crowded place level by
 * level, then to the best flavor and score.
 */
final class Planner {
    private static final Comparator<Next> WITHIN_POSITION =
            Comparator.comparing(Next::avoided).thenComparingInt(Next::own).thenComparing(Next::pick);

    private final Demand demand;
    private final Headcount headcount;
    private final Map<Position, PriorityQueue<Next>> positions = new LinkedHashMap<>();
    private final List<Site> full = new ArrayList<>();
    private int atLimit;

    /**
     * A site that meets the constraints.
     *
     * @param score what its first instance scores; later ones follow from there as its room goes
     * @param most the number of instances that it was offered for
     */
    record Option(Site site, double score, int most) {}

    /** The places found; the sites that have no room for another; and how many have room, but are at a {@code max}. */
    record Plan(List<Pick> picks, List<Site> full, int atLimit) {}

    private record Next(Pick pick, double offset, int left, boolean avoided, int own) {
        Cluster cluster() {
            return pick.site().cluster();
        }
    }

    private Planner(Demand demand) {
        this.demand = demand;
        headcount = new Headcount(demand.shape().placement(), demand.presence());
    }

    static Plan plan(Demand demand, List<Option> options) {
        var planner = new Planner(demand);
        options.forEach(planner::admit);
        var picks = new ArrayList<Pick>();
        while (picks.size() < demand.count()) {
            PriorityQueue<Next> best = planner.bestPosition();
            if (best == null) break;
            picks.add(planner.takeFrom(best));
        }
        return new Plan(picks, planner.full, planner.atLimit);
    }

    private void admit(Option option) {
        Site site = option.site();
        Pick first = Pick.on(site, demand.shape());
        if (first == null) {
            full.add(site);
        } else if (option.most() > 0) {
            positions
                    .computeIfAbsent(
                            Position.of(demand.shape().placement(), site.cluster()),
                            position -> new PriorityQueue<>(WITHIN_POSITION))
                    .add(new Next(
                            first.scored(option.score()),
                            option.score() - first.score(),
                            option.most(),
                            demand.avoided().contains(site.uid()),
                            headcount.onCluster(site.cluster())));
        }
    }

    /** Counts only grow, so a site that is at a limit is dropped for good. */
    private @Nullable PriorityQueue<Next> bestPosition() {
        PriorityQueue<Next> best = null;
        for (var each = positions.values().iterator(); each.hasNext(); ) {
            PriorityQueue<Next> position = each.next();
            for (; !position.isEmpty() && !headcount.allows(position.element().cluster()); atLimit++) position.remove();
            if (position.isEmpty()) each.remove();
            else if (best == null || isBetter(position.element(), best.element())) best = position;
        }
        return best;
    }

    private boolean isBetter(Next one, Next other) {
        if (one.avoided() != other.avoided()) return other.avoided();
        int byPosition = headcount.compare(one.cluster(), other.cluster());
        return byPosition != 0 ? byPosition < 0 : one.pick().compareTo(other.pick()) < 0;
    }

    private Pick takeFrom(PriorityQueue<Next> position) {
        Next taken = position.remove();
        headcount.add(taken.cluster());
        Site rest = taken.pick().site().with(taken.pick().seat());
        Pick again = Pick.on(rest, demand.shape());
        if (again == null) {
            full.add(rest);
        } else if (taken.left() > 1) {
            position.add(new Next(
                    again.scored(again.score() + taken.offset()),
                    taken.offset(),
                    taken.left() - 1,
                    taken.avoided(),
                    headcount.onCluster(taken.cluster())));
        }
        return taken.pick();
    }
}
