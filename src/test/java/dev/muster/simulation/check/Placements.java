package dev.muster.simulation.check;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Delivery;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.InstanceSpec;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Judges each new instance: its cluster was attached at that moment, and had the room. */
final class Placements {
    private final Facts facts;
    private final Map<String, Cluster> lastStored = new HashMap<>();
    /** By name, because one that is restarted in its place comes back with a new uid, and is no new placement. */
    private final Set<String> known = new HashSet<>();

    private final Map<String, InstanceSpec> specs = new HashMap<>();

    Placements(Facts facts) {
        this.facts = facts;
    }

    void check(Commit commit) {
        var attached = new HashSet<String>();
        lastStored.forEach((name, cluster) -> {
            if (isAttached(cluster.status())) attached.add(name);
        });
        commit.saved().stream()
                .filter(Instance.class::isInstance)
                .forEach(saved -> specs.put(saved.uid(), ((Instance) saved).spec()));
        var grown = new TreeSet<String>();
        for (Event event : commit.events()) {
            if (event.type() == EventType.CLUSTER_ATTACHED) attached.add(event.name());
            if (event.type() == EventType.CLUSTER_DETACHED || event.type() == EventType.CLUSTER_UNREGISTERED)
                attached.remove(event.name());
            if (event.kind() != Kind.INSTANCE || !known.add(event.name())) continue;
            Optional<Instance> instance = facts.stored(Kind.INSTANCE, new Key(event.namespace(), event.name()))
                    .map(Instance.class::cast);
            String cluster = instance.map(found -> found.spec().cluster())
                    .orElse(event.data().cluster());
            if (!attached.contains(cluster))
                throw new Violation(Violation.Rule.PLACED_ON_DETACHED, event.name() + " was placed on " + cluster);
            if (instance.filter(found -> reserved(found) > 0 && !inherits(found, event))
                    .isPresent()) grown.add(cluster);
        }
        List<Cluster> clusters = facts.stored(Cluster.class);
        for (Cluster cluster : clusters) {
            String name = cluster.metadata().name();
            if (attached.contains(name) && !isAttached(cluster.status()))
                throw new Violation(Violation.Rule.PLACED_ON_DETACHED, name + " is unfit, and was not detached");
            if (grown.contains(name)) checkRoom(cluster, commit);
        }
        lastStored.clear();
        clusters.forEach(cluster -> lastStored.put(cluster.metadata().name(), cluster));
    }

    /** Whether it was held on the room of a predecessor as large. That one may have come and gone within the commit. */
    private boolean inherits(Instance instance, Event placed) {
        InstanceSpec spec = instance.spec();
        if (placed.type() != EventType.INSTANCE_HELD || spec.predecessorUid() == null) return false;
        InstanceSpec old = specs.getOrDefault(spec.predecessorUid(), spec);
        return old.clusterUid().equals(spec.clusterUid())
                && old.resources().get(Resources.CPU) >= spec.resources().get(Resources.CPU);
    }

    /** Room may shrink under what is there already, so only a cluster that was given more is judged. */
    private void checkRoom(Cluster cluster, Commit commit) {
        String name = cluster.metadata().name();
        var limits = new ArrayList<>(commit.limits());
        for (Cluster version : List.of(cluster, lastStored.getOrDefault(name, cluster))) {
            limits.add(Commit.Limit.declared(version));
            if (version.status().room() != null)
                limits.add(Commit.Limit.reported(name, version.status().room()));
        }
        List<Instance> there = facts.stored(Instance.class).stream()
                .filter(instance -> instance.spec().clusterUid().equals(cluster.uid()))
                .toList();
        for (boolean declared : List.of(true, false)) {
            limits.stream()
                    .filter(limit -> limit.cluster().equals(name) && limit.declared() == declared)
                    .mapToLong(limit -> limit.amounts().get(Resources.CPU))
                    .max()
                    .ifPresent(most -> checkSum(there.stream(), most, name + (declared ? " declares" : " reports")));
        }
        if (cluster.status().room() == null) return;
        for (Room.Node node : cluster.status().room().nodes())
            checkSum(
                    there.stream()
                            .filter(instance ->
                                    node.name().equals(instance.spec().node())),
                    node.total().get(Resources.CPU),
                    node.name() + " of " + name + " has");
    }

    private static void checkSum(Stream<Instance> instances, long most, String whose) {
        long sum = instances.mapToLong(instance -> reserved(instance)).sum();
        if (sum > most)
            throw new Violation(
                    Violation.Rule.OVERCOMMITTED, "%s %d millicores, and %d are reserved".formatted(whose, most, sum));
    }

    static long reserved(Instance instance) {
        return instance.status().finished()
                ? 0
                : instance.spec().resources().get(Resources.CPU)
                        - instance.status().borrowed().get(Resources.CPU);
    }

    private static boolean isAttached(ClusterStatus status) {
        return status.homeScheduler() != null
                && status.health().state() == Health.State.READY
                && status.delivery().state() != Delivery.State.FAILED
                && !status.deleting();
    }
}
