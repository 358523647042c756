package dev.muster.core.placement;

import dev.muster.model.Cluster;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * The sites of a pool that suit one shape, best first within each position. Its heaps drop stale entries when they come
 * up, so keeping it current costs as much as the pool changed, and not as much as the pool holds.
 */
final class Ranking {
    private final Shape shape;
    private final Map<Position, PriorityQueue<Ranked>> heaps = new LinkedHashMap<>();
    private int size;

    private record Ranked(Pick pick, Entry entry) implements Comparable<Ranked> {
        @Override
        public int compareTo(Ranked other) {
            return pick.compareTo(other.pick);
        }
    }

    Ranking(Shape shape, Collection<Entry> sites) {
        this.shape = shape;
        sites.forEach(this::add);
    }

    /** Stale entries count too. */
    int size() {
        return size;
    }

    void add(Entry entry) {
        Site site = entry.site;
        Pick pick = Constraints.broken(shape, site.cluster()) == null ? Pick.on(site, shape) : null;
        if (pick == null) return;
        heaps.computeIfAbsent(Position.of(shape.placement(), site.cluster()), position -> new PriorityQueue<>())
                .add(new Ranked(pick, entry));
        size++;
    }

    /** From each position, enough of the best to meet the whole demand with clusters that have nothing against them. */
    List<Pick> shortlist(Demand demand) {
        var headcount = new Headcount(shape.placement(), demand.presence());
        var shortlist = new ArrayList<Pick>();
        for (PriorityQueue<Ranked> heap : heaps.values()) {
            var seen = new ArrayList<Ranked>();
            for (int found = 0; found < demand.count() && !heap.isEmpty(); size--) {
                Ranked best = heap.remove();
                if (best.entry().superseded) continue;
                seen.add(best);
                Cluster cluster = best.pick().site().cluster();
                if (demand.passesOver(cluster)) continue;
                shortlist.add(best.pick());
                if (!demand.avoided().contains(cluster.uid()) && headcount.onCluster(cluster) == 0) found++;
            }
            heap.addAll(seen);
            size += seen.size();
        }
        return shortlist;
    }
}
