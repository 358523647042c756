package dev.muster.core.cluster;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Berth;
import dev.muster.model.Cluster;
import dev.muster.model.EventType;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import dev.muster.model.Stray;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Keeps the list of what a cluster runs unknown to Muster. Nothing on it is stopped until an operator says so. */
public final class Strays {
    private Strays() {}

    /** Those that are being removed stay listed until their stop is confirmed, and a partial listing takes none off. */
    public static List<Change> seen(Situation situation, Cluster cluster, List<Berth> unordered, boolean whole) {
        if (cluster.status().twinOf() != null) return List.of();
        Set<String> shown = unordered.stream().map(Berth::uid).collect(Collectors.toSet());
        var strays = new LinkedHashMap<String, Stray>();
        for (Stray stray : cluster.status().strays()) {
            if (stray.removing() || !whole || shown.contains(stray.uid())) strays.put(stray.uid(), stray);
        }
        int kept = strays.size();
        for (Berth berth : unordered) {
            if (strays.size() < Stray.MOST_SHOWN
                    && situation.fleet().instanceOn(cluster.uid(), berth.uid()).isEmpty())
                strays.putIfAbsent(berth.uid(), Stray.of(berth));
        }
        if (strays.size() == kept && kept == cluster.status().strays().size()) return List.of();
        Cluster after = with(cluster, List.copyOf(strays.values()));
        var changes = new Changes();
        if (strays.size() > kept)
            changes.save(after, EventType.CLUSTER_STRAYS_FOUND, after.status().describeStrays());
        else changes.save(after);
        return changes.list();
    }

    public static Decision remove(Cluster cluster) {
        List<Stray> strays = cluster.status().strays();
        if (strays.stream().allMatch(Stray::removing)) return Decision.unchanged(cluster);
        Cluster after = with(cluster, strays.stream().map(Stray::markedRemoving).toList());
        return Decision.changed(
                after, EventType.CLUSTER_STRAYS_REMOVING, "Stopping " + Spelling.count(strays.size(), "stray") + ".");
    }

    /** Takes the sightings of instances that have no record. */
    public static List<Change> sighted(Cluster cluster, List<Sighting> sightings) {
        Set<String> gone = sightings.stream()
                .filter(seen -> seen.phase().isFinal())
                .map(Sighting::uid)
                .collect(Collectors.toSet());
        List<Stray> left = cluster.status().strays().stream()
                .filter(stray -> !gone.contains(stray.uid()))
                .toList();
        return left.size() == cluster.status().strays().size()
                ? List.of()
                : new Changes().save(with(cluster, left)).list();
    }

    private static Cluster with(Cluster cluster, List<Stray> strays) {
        return cluster.withStatus(cluster.status().withStrays(strays));
    }
}
