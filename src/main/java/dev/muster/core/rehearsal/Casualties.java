package dev.muster.core.rehearsal;

import dev.muster.core.Writes;
import dev.muster.core.fleet.Fleet;
import dev.muster.model.Application;
import dev.muster.model.Cluster;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Impact;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.PartPhase;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The workloads and applications that a rehearsal leaves worse off, or stops on the way. What was wrong before is not its doing. */
final class Casualties {
    private final Stocktaking before;
    private final Set<Key> unserved = new HashSet<>();
    private final Map<Key, Set<String>> stoppedParts = new HashMap<>();
    /** For each workload that runs on each cluster or node, its ready replicas on the clusters that are drained. */
    private final Map<Key, Integer> evicted = new HashMap<>();

    Casualties(Stocktaking before) {
        this.before = before;
    }

    void witness(Writes writes) {
        for (Writes.Saved saved : writes.saved()) {
            if (saved.resource() instanceof Workload workload
                    && workload.status().ready() == 0) unserved.add(workload.key());
        }
        for (Event event : writes.events()) {
            if (event.type() != EventType.COMPONENT_TERMINATING) continue;
            String namespace = event.namespace();
            String application = event.name();
            String part = event.data().part();
            if (namespace != null && application != null && part != null)
                stoppedParts
                        .computeIfAbsent(new Key(namespace, application), key -> new LinkedHashSet<>())
                        .add(part);
        }
    }

    /** Call it before the cluster is drained. */
    void willDrain(Fleet fleet, Cluster cluster) {
        for (Instance instance : fleet.instancesOn(cluster)) {
            if (instance.status().ready()
                    && fleet.workloadOf(instance).filter(Workload::isEverywhere).isPresent())
                evicted.merge(instance.workloadKey(), 1, Integer::sum);
        }
    }

    List<Impact.Unplaced> unplaced(Stocktaking after, Set<Key> drained) {
        return after.workloads().values().stream()
                .flatMap(holding -> unplaced(holding, drained).stream())
                .sorted(Comparator.comparing(Impact.Unplaced::tolerated)
                        .thenComparingInt(row -> -row.missing())
                        .thenComparing(Impact.Unplaced::namespace)
                        .thenComparing(Impact.Unplaced::workload))
                .toList();
    }

    List<Key> interrupted(Stocktaking after) {
        return unserved.stream()
                .filter(key -> serves(before, key) && serves(after, key))
                .sorted()
                .toList();
    }

    List<Impact.Stoppage> applications(Stocktaking after) {
        return after.applications().values().stream()
                .filter(application -> !application.status().deleting())
                .filter(application -> stoppedParts.containsKey(application.key())
                        || (!isActive(application) && wasSound(application.key())))
                .sorted(Comparator.comparing(Casualties::isActive).thenComparing(Application::key))
                .map(application -> new Impact.Stoppage(
                        application.metadata().namespace(),
                        application.metadata().name(),
                        application.status().phase(),
                        isActive(application),
                        List.copyOf(stoppedParts.getOrDefault(application.key(), Set.of())),
                        application.status().reason()))
                .toList();
    }

    private Optional<Impact.Unplaced> unplaced(Stocktaking.Holding is, Set<Key> drained) {
        Workload workload = is.workload();
        // A drain lets a job finish.
        int stuck = drained.isEmpty() || workload.status().job() != null
                ? 0
                : indexes(
                                is,
                                instance -> instance.status().ready()
                                        && drained.contains(instance.spec().clusterKey()))
                        .cardinality();
        if (stuck + is.unready() == 0) return drainedAway(is);
        Stocktaking.Holding was = before.workloads().get(workload.key());
        int unreadyBefore = was == null ? 0 : was.unready();
        if (stuck == 0 && was != null && is.unready() <= unreadyBefore && !losesReplica(was, is))
            return Optional.empty();
        boolean tolerated = workload.isEverywhere()
                && stuck == 0
                && is.ready() > 0
                && is.unready()
                        <= unreadyBefore
                                + indexes(is, instance -> instance.status().outOfContact())
                                        .cardinality();
        return Optional.of(new Impact.Unplaced(
                workload.metadata().namespace(),
                workload.metadata().name(),
                is.wanted(),
                is.ready(),
                stuck + is.unready(),
                tolerated,
                workload.status().code(),
                workload.status().reason()));
    }

    /** It wants no replica on a drained cluster, so with none left it is short of nothing, and yet gone. */
    private Optional<Impact.Unplaced> drainedAway(Stocktaking.Holding is) {
        Workload workload = is.workload();
        int had = evicted.getOrDefault(workload.key(), 0);
        if (had == 0 || is.ready() > 0 || workload.status().job() != null) return Optional.empty();
        return Optional.of(new Impact.Unplaced(
                workload.metadata().namespace(),
                workload.metadata().name(),
                had,
                0,
                had,
                false,
                WaitCode.NO_ROOM,
                "The drain would stop it, and it would run nowhere else."));
    }

    /** The counts alone would hide it, where a failover that was due anyway makes up for it. */
    private static boolean losesReplica(Stocktaking.Holding was, Stocktaking.Holding is) {
        BitSet gone = indexes(was, instance -> instance.status().ready());
        gone.andNot(indexes(is, instance -> instance.status().ready()));
        return !gone.isEmpty();
    }

    private static BitSet indexes(Stocktaking.Holding holding, Predicate<Instance> test) {
        var indexes = new BitSet();
        holding.instances().stream()
                .filter(test)
                .forEach(instance -> indexes.set(instance.spec().index()));
        return indexes;
    }

    private static boolean serves(Stocktaking moment, Key workload) {
        Stocktaking.Holding holding = moment.workloads().get(workload);
        return holding != null && holding.ready() > 0;
    }

    private boolean wasSound(Key application) {
        Application was = before.applications().get(application);
        return was == null || isActive(was);
    }

    private static boolean isActive(Application application) {
        return application.status().phase() == PartPhase.ACTIVE;
    }
}
