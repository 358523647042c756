package dev.muster.core.control;

import dev.muster.core.fleet.Fleet;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Fit;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import dev.muster.core.workload.Wait;
import dev.muster.model.Key;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The workloads whose demand found no place. They are not asked for again until a cluster that suits them has room. */
final class Waitlist {
    private final Map<Key, Demand> entries = new HashMap<>();
    private final Map<Shape, Set<Key>> byShape = new LinkedHashMap<>();

    /** The reason outlives a wake-up, so that a status does not flicker while the schedulers look again. */
    private final Map<Key, Wait> reasons = new HashMap<>();

    boolean holds(Demand demand) {
        return demand.equals(entries.get(demand.workload()));
    }

    @Nullable
    Wait reason(Key workload) {
        return reasons.get(workload);
    }

    int explained() {
        return reasons.size();
    }

    void add(Demand demand) {
        release(demand.workload());
        entries.put(demand.workload(), demand);
        byShape.computeIfAbsent(demand.shape(), shape -> new LinkedHashSet<>()).add(demand.workload());
    }

    void explain(Key workload, Wait reason) {
        reasons.put(workload, reason);
    }

    void forget(Key workload) {
        release(workload);
        reasons.remove(workload);
    }

    /** Takes off the list those that one of these clusters could now take. */
    List<Key> wake(Collection<String> grownClusters, Fleet fleet) {
        if (byShape.isEmpty()) return List.of();
        List<Site> grown =
                grownClusters.stream().flatMap(uid -> fleet.site(uid).stream()).toList();
        var woken = new ArrayList<Key>();
        byShape.forEach((shape, waiting) -> {
            if (grown.stream()
                    .anyMatch(
                            site -> Constraints.broken(shape, site.cluster()) == null && Fit.seat(shape, site) != null))
                woken.addAll(waiting);
        });
        woken.forEach(this::release);
        return woken;
    }

    void release(Key workload) {
        Demand demand = entries.remove(workload);
        if (demand == null) return;
        byShape.computeIfPresent(demand.shape(), (shape, waiting) -> {
            waiting.remove(workload);
            return waiting.isEmpty() ? null : waiting;
        });
    }
}
