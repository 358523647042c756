package dev.muster.core.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pool's sites, with the rankings of the shapes that were asked for lately. */
final class Rankings {
    private static final int MOST_SHAPES = 256;
    private static final int MOST_ENTRIES = 500_000;

    private final Map<String, Entry> sites = new LinkedHashMap<>();
    private final Map<Shape, Cached> byShape = new LinkedHashMap<>(16, 0.75f, true);

    /** The sites that were put since the rankings were last dropped. Each ranking knows how far it has read. */
    private final List<Entry> log = new ArrayList<>();

    private static final class Cached {
        final Ranking ranking;
        int read;

        Cached(Ranking ranking, int read) {
            this.ranking = ranking;
            this.read = read;
        }
    }

    Collection<Site> sites() {
        return sites.values().stream().map(entry -> entry.site).toList();
    }

    void put(Site site) {
        var entry = new Entry(site);
        supersede(sites.put(site.uid(), entry));
        if (byShape.isEmpty()) return;
        log.add(entry);
        if (log.size() > 4 * sites.size() + 10_000) dropRankings();
    }

    void remove(String clusterUid) {
        supersede(sites.remove(clusterUid));
    }

    void clear() {
        sites.clear();
        dropRankings();
    }

    List<Pick> shortlist(Demand demand) {
        Shape shape = demand.shape();
        Cached cached = byShape.get(shape);
        if (cached == null || log.size() - cached.read > sites.size()) {
            cached = new Cached(new Ranking(shape, sites.values()), log.size());
            byShape.put(shape, cached);
            evict();
        }
        for (; cached.read < log.size(); cached.read++) {
            if (!log.get(cached.read).superseded) cached.ranking.add(log.get(cached.read));
        }
        return cached.ranking.shortlist(demand);
    }

    private static void supersede(@Nullable Entry entry) {
        if (entry != null) entry.superseded = true;
    }

    private void evict() {
        long entries = byShape.values().stream()
                .mapToLong(cached -> cached.ranking.size())
                .sum();
        for (var eldest = byShape.values().iterator();
                byShape.size() > 1 && (byShape.size() > MOST_SHAPES || entries > MOST_ENTRIES); ) {
            entries -= eldest.next().ranking.size();
            eldest.remove();
        }
    }

    private void dropRankings() {
        byShape.clear();
        log.clear();
    }
}
