package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.placement.Seat;
import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The places that the earlier parts of one admission have taken, though nothing is stored yet. */
final class Tentative {
    private final Fleet fleet;
    private final Map<String, Site> sites = new HashMap<>();
    private final Map<Key, List<Cluster>> clusters = new HashMap<>();

    Tentative(Fleet fleet) {
        this.fleet = fleet;
    }

    Optional<Site> site(String clusterUid) {
        return Optional.ofNullable(sites.get(clusterUid)).or(() -> fleet.site(clusterUid));
    }

    List<Cluster> clustersOf(Key workload) {
        return clusters.getOrDefault(workload, List.of());
    }

    void take(List<Change> changes) {
        for (Change change : changes) {
            if (!(change instanceof Change.Save save && save.resource() instanceof Instance instance)) continue;
            Site site = site(instance.spec().clusterUid()).orElseThrow();
            sites.put(site.uid(), site.with(Seat.of(instance)));
            clusters.computeIfAbsent(instance.workloadKey(), key -> new ArrayList<>())
                    .add(site.cluster());
        }
    }
}
