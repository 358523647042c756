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
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Ref;
import dev.muster.model.Sighting;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Takes observations in. Those about another life of a cluster, or overtaken by a later one, change nothing. */
final class Newsdesk {
    private final Ledger ledger;
    private final Map<String, Observation.Stamp> lastHealth = new HashMap<>();
    private final Map<String, Observation.Stamp> lastRoom = new HashMap<>();

    /** The uids of clusters that more than one incarnation has reported on. Nothing says which of those is the later. */
    private final Set<String> contested = new HashSet<>();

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
            return about(subjectOf(health), cluster -> health(cluster, health));
        if (observation instanceof Observation.RoomReported room) {
            return about(ledger.fleet().cluster(room.stamp().clusterUid()), cluster -> {
                if (isLatest(lastRoom, room.stamp()))
                    apply(cluster, ClusterNews.room(ledger.situation(), cluster, room.room()), false);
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
        contested.remove(clusterUid);
    }

    private void health(Cluster cluster, Observation.HealthReported report) {
        Situation situation = ledger.situation();
        if (report.stamp() != null && !isLatest(lastHealth, report.stamp())) return;
        situation.outages().heardFrom(cluster, situation.now());
        List<Change> changes = ClusterNews.health(
                situation, cluster, report.state(), report.state() == Health.State.READY ? "" : report.reason());
        apply(cluster, changes, report.stamp() == null && !situation.policy().reportsOnItself(cluster));
    }

    /** A collector reports only what changes, so it must be asked to confirm what may not be its own latest word. */
    private void apply(Cluster cluster, List<Change> changes, boolean hearsay) {
        ledger.apply(changes);
        if (!changes.isEmpty() && (hearsay || contested.contains(cluster.uid())))
            ledger.batch().recheck(cluster.ref());
    }

    private void instances(Cluster cluster, Observation.InstancesSeen seen) {
        if (!cluster.status().strays().isEmpty()) ledger.apply(Strays.sighted(cluster, seen.sightings()));
        for (Sighting sighting : seen.sightings()) {
            ledger.fleet()
                    .instanceOn(cluster.uid(), sighting.uid())
                    .ifPresent(instance -> instance(cluster, instance, sighting));
        }
    }

    /** Sightings are not numbered, so the dispatcher is shown each that may have displaced a later one. The first and the last cannot. */
    private void instance(Cluster cluster, Instance instance, Sighting sighting) {
        List<Change> changes = InstanceNews.of(ledger.situation(), instance, sighting);
        ledger.apply(changes);
        if (!changes.isEmpty()
                && instance.phase() != InstancePhase.SCHEDULED
                && !sighting.phase().isFinal()) ledger.echo(cluster, sighting);
    }

    private boolean about(Ref cluster, Consumer<Cluster> action) {
        return about(ledger.fleet().cluster(cluster.uid()), action);
    }

    /** By its name, since that is what the sender's right was checked for. The uid only tells one life from another. */
    private Optional<Cluster> subjectOf(Observation.HealthReported report) {
        Observation.Stamp stamp = report.stamp();
        return ledger.fleet()
                .cluster(report.cluster())
                .filter(cluster -> stamp == null || cluster.uid().equals(stamp.clusterUid()));
    }

    private static boolean about(Optional<Cluster> cluster, Consumer<Cluster> action) {
        cluster.ifPresent(action);
        return cluster.isPresent();
    }

    private boolean isLatest(Map<String, Observation.Stamp> latest, Observation.Stamp stamp) {
        Observation.Stamp last = latest.get(stamp.clusterUid());
        if (last != null && !last.incarnation().equals(stamp.incarnation())) contested.add(stamp.clusterUid());
        else if (last != null && last.sequence() >= stamp.sequence()) return false;
        latest.put(stamp.clusterUid(), stamp);
        return true;
    }
}
