package dev.muster.core.rehearsal;

import dev.muster.model.Impact;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Where replicas went between two moments. One that moved twice counts once, from its first cluster to its last. */
final class Traffic {
    private static final Comparator<Instance> STANDING = Comparator.comparing(
                    (Instance instance) -> instance.status().ready())
            .thenComparing(Stocktaking::runs);

    private record Way(Key from, Key to) {}

    private final Map<Way, Integer> summed = new HashMap<>();
    private final List<Impact.WorkloadMove> moves = new ArrayList<>();
    private final List<Impact.Change> changes = new ArrayList<>();
    private final Set<Key> lost;

    Traffic(Stocktaking before, Stocktaking after, Set<Key> lost) {
        this.lost = lost;
        var workloads = new HashSet<>(before.workloads().keySet());
        workloads.addAll(after.workloads().keySet());
        for (Key workload : workloads) {
            List<Instance> were = instances(before.workloads().get(workload));
            List<Instance> are = instances(after.workloads().get(workload));
            if (!were.equals(are)) compare(workload, byIndex(were), byIndex(are));
        }
    }

    List<Impact.Move> moves() {
        return summed.entrySet().stream()
                .map(way -> new Impact.Move(way.getKey().from(), way.getKey().to(), way.getValue()))
                .sorted(Comparator.comparingInt(Impact.Move::count)
                        .reversed()
                        .thenComparing(Impact.Move::from)
                        .thenComparing(Impact.Move::to))
                .toList();
    }

    List<Impact.WorkloadMove> workloadMoves() {
        return moves.stream()
                .sorted(Comparator.comparingInt(Impact.WorkloadMove::count)
                        .reversed()
                        .thenComparing(Impact.WorkloadMove::namespace)
                        .thenComparing(Impact.WorkloadMove::workload)
                        .thenComparing(Impact.WorkloadMove::from)
                        .thenComparing(Impact.WorkloadMove::to))
                .toList();
    }

    List<Impact.Change> changes() {
        return changes.stream()
                .sorted(Comparator.comparingInt((Impact.Change change) -> -change.started() - change.stopped())
                        .thenComparing(Impact.Change::namespace)
                        .thenComparing(Impact.Change::workload)
                        .thenComparing(Impact.Change::cluster))
                .toList();
    }

    private void compare(Key workload, Map<Integer, Instance> were, Map<Integer, Instance> are) {
        var ways = new HashMap<Way, Integer>();
        var started = new HashMap<Key, Integer>();
        var stopped = new HashMap<Key, Integer>();
        are.values().removeIf(instance -> !Stocktaking.runs(instance));
        were.forEach((index, was) -> {
            Instance is = are.get(index);
            Key from = was.spec().clusterKey();
            if (is != null && !is.spec().clusterKey().equals(from)) {
                ways.merge(new Way(from, is.spec().clusterKey()), 1, Integer::sum);
                are.remove(index);
            } else if (is != null && is.uid().equals(was.uid())) {
                are.remove(index);
            } else if (Stocktaking.runs(was) && !lost.contains(from)) {
                stopped.merge(from, 1, Integer::sum);
            }
        });
        are.values().forEach(fresh -> started.merge(fresh.spec().clusterKey(), 1, Integer::sum));

        ways.forEach((way, count) -> {
            summed.merge(way, count, Integer::sum);
            moves.add(new Impact.WorkloadMove(workload.namespace(), workload.name(), way.from(), way.to(), count));
        });
        var clusters = new TreeSet<>(started.keySet());
        clusters.addAll(stopped.keySet());
        clusters.forEach(cluster -> changes.add(new Impact.Change(
                workload.namespace(),
                workload.name(),
                cluster,
                started.getOrDefault(cluster, 0),
                stopped.getOrDefault(cluster, 0))));
    }

    /** The instance that stands for each replica, of those that their clusters should be running. */
    private static Map<Integer, Instance> byIndex(List<Instance> instances) {
        var best = new HashMap<Integer, Instance>();
        for (Instance instance : instances) {
            if (instance.phase().isActive())
                best.merge(
                        instance.spec().index(),
                        instance,
                        (one, other) -> STANDING.compare(other, one) > 0 ? other : one);
        }
        return best;
    }

    private static List<Instance> instances(Stocktaking.@Nullable Holding holding) {
        return holding == null ? List.of() : holding.instances();
    }
}
