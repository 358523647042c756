package dev.muster.core.workload;

import dev.muster.core.fleet.Fleet;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Fence;
import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Placement;
import dev.muster.model.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns {@code with} and {@code awayFrom} into fences around the places where those workloads now are. */
final class Neighbourhood {
    private Neighbourhood() {}

    /** Keeping away holds both ways when placing, but only the workload that asked for it is moved. */
    static List<Fence> fences(Fleet fleet, Workload workload) {
        return fences(fleet, workload, other -> List.of());
    }

    /** The function gives the clusters where a workload is about to be, too. */
    static List<Fence> fences(Fleet fleet, Workload workload, Function<Key, List<Cluster>> coming) {
        Placement placement = workload.spec().placement();
        Set<Key> followers = fleet.followersOf(workload.key());
        if (followers.isEmpty() && placement.neighbours().isEmpty()) return List.of();
        String namespace = workload.metadata().namespace();
        Function<Key, Stream<Cluster>> places =
                other -> Stream.concat(clustersOf(fleet, other), coming.apply(other).stream());
        var fences = new ArrayList<Fence>();
        placement
                .with()
                .forEach(rule -> fences.add(
                        Constraints.fence(rule.by(), places.apply(new Key(namespace, rule.workload())), true, true)));
        placement
                .awayFrom()
                .forEach(rule -> fences.add(
                        Constraints.fence(rule.by(), places.apply(new Key(namespace, rule.workload())), false, true)));
        for (Key follower : followers) {
            fleet.workload(follower).stream()
                    .flatMap(other -> other.spec().placement().awayFrom().stream())
                    .filter(rule -> rule.workload().equals(workload.metadata().name()))
                    .forEach(rule ->
                            fences.add(Constraints.fence(rule.by(), clustersOf(fleet, follower), false, false)));
        }
        return List.copyOf(fences);
    }

    /** A workload in {@code with} that is nowhere, so that no amount of room would help. */
    static Optional<Key> absent(Fleet fleet, Demand demand) {
        return demand.shape().placement().with().stream()
                .map(rule -> new Key(demand.workload().namespace(), rule.workload()))
                .filter(other -> clustersOf(fleet, other).findAny().isEmpty())
                .findFirst();
    }

    private static Stream<Cluster> clustersOf(Fleet fleet, Key workload) {
        return fleet.workload(workload).stream()
                .flatMap(found -> fleet.instancesOf(found).stream())
                .filter(Instance::isPresent)
                .map(fleet::clusterOf);
    }
}
