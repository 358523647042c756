package dev.muster.core.control;

import dev.muster.core.Observation;
import dev.muster.core.cluster.Builds;
import dev.muster.core.cluster.ClusterNews;
import dev.muster.core.cluster.Schedulers;
import dev.muster.core.cluster.Strays;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Situation;
import dev.muster.core.workload.Autoscaler;
import dev.muster.core.workload.InstanceNews;
import dev.muster.core.workload.VolumeCommands;
import dev.muster.model.Cluster;
import dev.muster.model.Health;
import dev.muster.model.Key;
import dev.muster.model.Ref;
import dev.muster.model.Sighting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes observations in. Those about another life of a cluster, or overtaken by a later one, change nothing. */
final class Newsdesk {
    private final Ledger ledger;
    private final Map<String, Observation.Stamp> lastHealth = new HashMap<>();
    private final Map<String, Observation.Stamp> lastRoom = new HashMap<>();

    Newsdesk(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Returns whether it is about a cluster that exists. */
    boolean take(Observation observation) {
        if (observation instanceof Observation.InstancesSeen seen)
            return about(seen.cluster(), cluster -> instances(cluster, seen));
        if (observation instanceof Observation.UnorderedSeen seen)
            return about(
                    seen.cluster(),
                    cluster -> ledger.apply(Strays.seen(ledger.situation(), cluster, seen.berths(), seen.whole())));
        if (observation instanceof Observation.UsageSeen seen)
            return about(
                    seen.cluster(),
                    cluster -> seen.usages()
                            .forEach(usage -> ledger.fleet()
                                    .instanceOn(cluster.uid(), usage.uid())
                                    .ifPresent(instance -> Autoscaler.measured(ledger.situation(), instance, usage))));
        if (observation instanceof Observation.BuildChecked checked)
            return about(
                    checked.cluster(), cluster -> ledger.apply(Builds.checked(ledger.situation(), cluster, checked)));
        if (observation instanceof Observation.BuildSeen seen)
            return about(seen.cluster(), cluster -> ledger.apply(Builds.seen(ledger.situation(), cluster, seen)));
        if (observation instanceof Observation.VolumesErased erased)
            return about(
                    erased.cluster(),
                    cluster -> ledger.apply(VolumeCommands.erased(ledger.situation(), cluster, erased.plots())));
        if (observation instanceof Observation.HealthReported health)
            return about(health.cluster(), health.stamp(), cluster -> health(cluster, health));
        if (observation instanceof Observation.RoomReported room) {
            return about(room.cluster(), room.stamp(), cluster -> {
                if (isLatest(lastRoom, room.stamp()))
                    ledger.apply(ClusterNews.room(ledger.situation(), cluster, room.room()));
            });
        }
        if (observation instanceof Observation.ProfileFailed failed) {
            return about(
                    failed.cluster(),
                    cluster -> ledger.apply(
                            ClusterNews.profileFailed(ledger.situation(), cluster, failed.revision(), failed.error())));
        }
        if (observation instanceof Observation.SchedulerProbed probed) {
            ledger.apply(Schedulers.called(ledger.situation(), probed.scheduler(), probed.address(), probed.error()));
            return true;
        }
        var accepted = (Observation.ProfileAccepted) observation;
        ledger.apply(ClusterNews.removalAccepted(ledger.situation(), accepted.cluster(), accepted.revision()));
        return about(
                accepted.cluster(),
                cluster -> ledger.apply(ClusterNews.profileAccepted(ledger.situation(), cluster, accepted.revision())));
    }

    void forget(String clusterUid) {
        lastHealth.remove(clusterUid);
        lastRoom.remove(clusterUid);
    }

    private void health(Cluster cluster, Observation.HealthReported report) {
        Situation situation = ledger.situation();
        if (report.stamp() != null && !isLatest(lastHealth, report.stamp())) return;
        situation.outages().heardFrom(cluster, situation.now());
        List<Change> changes = ClusterNews.health(
                situation, cluster, report.state(), report.state() == Health.State.READY ? "" : report.reason());
        ledger.apply(changes);
        if (report.stamp() == null && !changes.isEmpty() && !situation.policy().reportsOnItself(cluster))
            ledger.batch().recheck(cluster.ref());
    }

    private void instances(Cluster cluster, Observation.InstancesSeen seen) {
        if (!cluster.status().strays().isEmpty()) ledger.apply(Strays.sighted(cluster, seen.sightings()));
        for (Sighting sighting : seen.sightings()) {
            ledger.fleet()
                    .instanceOn(cluster.uid(), sighting.uid())
                    .ifPresent(instance -> ledger.apply(InstanceNews.of(ledger.situation(), instance, sighting)));
        }
    }

    private boolean about(Ref cluster, Consumer<Cluster> action) {
        return about(ledger.fleet().cluster(cluster.uid()), action);
    }

    private boolean about(Key key, Observation.@Nullable Stamp stamp, Consumer<Cluster> action) {
        return about(
                stamp == null ? ledger.fleet().cluster(key) : ledger.fleet().cluster(stamp.clusterUid()), action);
    }

    private static boolean about(Optional<Cluster> cluster, Consumer<Cluster> action) {
        cluster.ifPresent(action);
        return cluster.isPresent();
    }

    private static boolean isLatest(Map<String, Observation.Stamp> latest, Observation.Stamp stamp) {
        Observation.Stamp last = latest.get(stamp.clusterUid());
        if (last != null && last.incarnation().equals(stamp.incarnation()) && last.sequence() >= stamp.sequence())
            return false;
        latest.put(stamp.clusterUid(), stamp);
        return true;
    }
}
