package dev.muster.core.placement;

import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;

/** Every site that has room for a demand, and why the others do not. Limits on counts are left to the planner. */
record Survey(List<Pick> picks, Tally tally) {
    static Survey of(Demand demand, Collection<Site> sites) {
        var picks = new ArrayList<Pick>();
        var full = new ArrayList<Site>();
        var removed = new EnumMap<Filter, Integer>(Filter.class);
        for (Site site : sites) {
            Filter filter = demand.rulesOut(site.cluster());
            Pick pick = filter == null ? Pick.on(site, demand.shape()) : null;
            if (filter != null) removed.merge(filter, 1, Integer::sum);
            else if (pick == null) full.add(site);
            else picks.add(pick);
        }
        return new Survey(picks, new Tally(removed, null).plus(Tally.ofFull(demand.shape(), full)));
    }
}
