package dev.muster.core.workload;

import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Filter;
import dev.muster.core.placement.Shape;
import dev.muster.model.Cluster;
import dev.muster.model.Failover;
import dev.muster.model.Instance;
import dev.muster.model.Room;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One cluster, or one node, of a workload that runs on each.
 *
 * @param held the indexes of the replicas that are there, in order
 * @param clearing how many more have been told to stop, and must be gone before others come
 */
record Post(Cluster cluster, @Nullable String node, int wanted, List<Integer> held, int clearing) {
    /** Those of one cluster. One that does not match has posts only where instances are left, and wants none there. */
    static List<Post> on(Situation situation, Workload workload, Shape shape, Cluster cluster) {
        boolean perNode = workload.spec().per() == WorkloadSpec.Per.NODE;
        var own = new LinkedHashMap<Optional<String>, List<Instance>>();
        Room room = cluster.status().room();
        List<Room.Node> nodes = perNode && room != null ? room.nodes() : List.of();
        var open = new HashSet<Optional<String>>();
        if (isOpen(shape, cluster)) {
            if (nodes.isEmpty()) open.add(Optional.empty());
            nodes.stream()
                    .filter(each -> each.ready()
                            && !cluster.status().isCordoned(each.name())
                            && !each.lacks().runs().contains(shape.runKind()))
                    .forEach(each -> open.add(Optional.of(each.name())));
        }
        open.stream()
                .sorted(Comparator.comparing(name -> name.orElse("")))
                .forEach(name -> own.put(name, new ArrayList<>()));
        for (Instance instance : situation.fleet().instancesOn(cluster)) {
            if (instance.spec().workloadUid().equals(workload.uid()))
                own.computeIfAbsent(
                                Optional.ofNullable(perNode ? instance.spec().node() : null), name -> new ArrayList<>())
                        .add(instance);
        }
        var posts = new ArrayList<Post>();
        own.forEach((name, instances) -> {
            String node = name.orElse(null);
            List<Integer> held = indexes(instances.stream()
                    .filter(instance ->
                            !instance.isDismissed() && !instance.status().released()));
            int clearing = indexes(instances.stream()
                            .filter(instance -> !held.contains(instance.spec().index())
                                    && isAwaited(situation, workload, cluster, instance)))
                    .size();
            boolean keeps = mayStay(shape, cluster, node) && (node != null || nodes.isEmpty());
            int wanted =
                    !keeps ? 0 : open.contains(name) ? workload.wanted() : Math.min(workload.wanted(), held.size());
            posts.add(new Post(cluster, node, wanted, held, clearing));
        });
        return posts;
    }

    boolean isServed() {
        return held.size() == wanted;
    }

    /** How many replicas can be added now, if there is room. */
    int openings() {
        return Math.max(0, wanted - held.size() - clearing);
    }

    Spot spot() {
        return new Spot(cluster.key(), node, null);
    }

    /** One that is offline, or too old for the workload, is waited for. */
    private static boolean isOpen(Shape shape, Cluster cluster) {
        Filter broken = Constraints.broken(shape, cluster);
        return cluster.status().twinOf() == null && (broken == null || broken == Filter.UNSUPPORTED);
    }

    private static boolean mayStay(Shape shape, Cluster cluster, @Nullable String node) {
        return !cluster.status().isDraining(node) && Constraints.evicting(shape, cluster) == null;
    }

    private static boolean isAwaited(Situation situation, Workload workload, Cluster cluster, Instance leaving) {
        return !leaving.status().released()
                && (workload.spec().failoverMode() != Failover.Mode.REPLACE
                        || situation.outages().of(cluster, leaving.spec().node()) == null);
    }

    private static List<Integer> indexes(Stream<Instance> instances) {
        return instances
                .map(instance -> instance.spec().index())
                .distinct()
                .sorted()
                .toList();
    }
}
