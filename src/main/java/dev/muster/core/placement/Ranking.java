package dev.muster.core.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The sites of a pool that suit one shape, best first. It is a heap whose stale entries are dropped when they come up,
 * so keeping it current costs as much as the pool changed, and not as much as the pool holds.
 */
final class Ranking {
    private final Shape shape;
    private final PriorityQueue<Pick> heap;

    Ranking(Shape shape, Collection<Site> sites) {
        this.shape = shape;
        var picks = new ArrayList<Pick>();
        for (Site site : sites) {
            Pick pick = pickOn(site);
            if (pick != null) picks.add(pick);
        }
        heap = new PriorityQueue<>(picks);
    }

    int size() {
        return heap.size();
    }

    void add(Site site) {
        Pick pick = pickOn(site);
        if (pick != null) heap.add(pick);
    }

    /** The best few of those that are current. */
    List<Pick> best(int count, Predicate<Site> current) {
        var best = new LinkedHashMap<String, Pick>();
        while (best.size() < count && !heap.isEmpty()) {
            Pick pick = heap.remove();
            if (current.test(pick.site())) best.put(pick.site().uid(), pick);
        }
        heap.addAll(best.values());
        return List.copyOf(best.values());
    }

    private @Nullable Pick pickOn(Site site) {
        return Constraints.broken(shape, site.cluster()) == null ? Pick.on(site, shape) : null;
    }
}
