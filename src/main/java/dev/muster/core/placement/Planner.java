package dev.muster.core.placement;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Places a demand's instances one at a time, each on the best site that is left. */
final class Planner {
    private Planner() {}

    /**
     * A site that meets the constraints.
     *
     * @param score what its first instance scores; later ones fall from there as its room does
     * @param most the number of instances that it was offered for
     */
    record Option(Site site, double score, int most) {}

    /** The places found, and the sites that have no room for another. */
    record Plan(List<Pick> picks, List<Site> full) {}

    private record Next(Pick pick, double offset, int left, boolean avoided) {}

    private static final Comparator<Next> BEST =
            Comparator.comparing(Next::avoided).thenComparing(Next::pick);

    static Plan plan(Demand demand, List<Option> options) {
        var full = new ArrayList<Site>();
        var queue = new PriorityQueue<>(BEST);
        for (Option option : options) {
            Site site = option.site();
            Pick first = Pick.on(site, demand.shape());
            if (first == null) {
                full.add(site);
            } else if (option.most() > 0) {
                queue.add(new Next(
                        new Pick(site, first.seat(), option.score()),
                        option.score() - first.score(),
                        option.most(),
                        demand.avoided().contains(site.uid())));
            }
        }
        var picks = new ArrayList<Pick>();
        while (picks.size() < demand.count() && !queue.isEmpty()) {
            Next best = queue.remove();
            picks.add(best.pick());
            Site rest = best.pick().site().with(best.pick().seat());
            Pick again = Pick.on(rest, demand.shape());
            if (again == null) {
                full.add(rest);
            } else if (best.left() > 1) {
                queue.add(new Next(
                        new Pick(rest, again.seat(), again.score() + best.offset()),
                        best.offset(),
                        best.left() - 1,
                        best.avoided()));
            }
        }
        return new Plan(picks, full);
    }
}
