package dev.muster.core.placement;

import dev.muster.model.Cluster;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Predicate;

/**
 * The sites of a pool that suit one shape, best first within each position. Its heaps drop stale entries when they come
 * up, so keeping it current costs as much as the pool changed, and not as much as the pool holds.
 */
final class Ranking {
    private final Shape shape;
    private final Map<Position, PriorityQueue<Pick>> heaps = new LinkedHashMap<>();
    private int size;

    Ranking(Shape shape, Collection<Site> sites) {
        this.shape = shape;
        sites.forEach(this::add);
    }

    /** Stale entries count too. */
    int size() {
        return size;
    }

    void add(Site site) {
        Pick pick = Constraints.broken(shape, site.cluster()) == null ? Pick.on(site, shape) : null;
        if (pick == null) return;
        heaps.computeIfAbsent(Position.of(shape.placement(), site.cluster()), position -> new PriorityQueue<>())
                .add(pick);
        size++;
    }

    /** From each position, enough of the best to meet the whole demand with clusters that have nothing against them. */
    List<Pick> shortlist(Demand demand, Predicate<Site> current) {
        var headcount = new Headcount(shape.placement(), demand.presence());
        var shortlist = new ArrayList<Pick>();
        for (PriorityQueue<Pick> heap : heaps.values()) {
            var seen = new LinkedHashMap<String, Pick>();
            for (int found = 0; found < demand.count() && !heap.isEmpty(); size--) {
                Pick pick = heap.remove();
                Cluster cluster = pick.site().cluster();
                if (!current.test(pick.site()) || seen.put(cluster.uid(), pick) != null || demand.passesOver(cluster))
                    continue;
                shortlist.add(pick);
                if (!demand.avoided().contains(cluster.uid()) && headcount.onCluster(cluster) == 0) found++;
            }
            heap.addAll(seen.values());
            size += seen.size();
        }
        return shortlist;
    }
}
