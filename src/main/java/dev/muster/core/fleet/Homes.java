package dev.muster.core.fleet;

import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import dev.muster.model.EventType;
import dev.muster.model.Scheduler;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which scheduler and which dispatcher look after each cluster. Only a ready cluster has a scheduler. */
public final class Homes {

    private final Partition pools = new Partition(
            cluster -> cluster.status().homeScheduler(),
            cluster -> cluster.spec().homeScheduler());
    private final Partition lanes = new Partition(
            cluster -> cluster.status().homeDispatcher(),
            cluster -> cluster.spec().homeDispatcher());

    public Homes(List<String> dispatchers) {
        lanes.setOwners(dispatchers);
    }

    public List<String> dispatchers() {
        return lanes.owners();
    }

    /** There must be at least one. */
    public void setDispatchers(List<String> names) {
        lanes.setOwners(names);
    }

    /** The names of the schedulers that have a pool. */
    public List<String> schedulers() {
        return pools.owners();
    }

    public int poolSize(String scheduler) {
        return pools.size(scheduler);
    }

    /** When none answers, they all keep their pools, and requests fail with their errors. */
    public void setSchedulers(Collection<Scheduler> all) {
        List<Scheduler> ready = all.stream()
                .filter(scheduler -> scheduler.phase() == Scheduler.Phase.READY)
                .toList();
        pools.setOwners((ready.isEmpty() ? all : ready)
                .stream().map(scheduler -> scheduler.metadata().name()).toList());
    }

    public Cluster assign(Cluster cluster) {
        String scheduler = cluster.phase() == ClusterPhase.READY ? pools.homeFor(cluster) : null;
        return cluster.withStatus(cluster.status().withHomes(scheduler, lanes.homeFor(cluster)));
    }

    public void track(@Nullable Cluster before, @Nullable Cluster after) {
        pools.track(before, after);
        lanes.track(before, after);
    }

    /** Nothing while the shares are even enough. */
    public List<Change> even(Fleet fleet) {
        if (!pools.isUneven() && !lanes.isUneven()) return List.of();
        Map<String, String> schedulers = pools.isUneven() ? pools.even(fleet.clusters()) : Map.of();
        Map<String, String> dispatchers = lanes.isUneven() ? lanes.even(fleet.clusters()) : Map.of();
        var changes = new Changes();
        Stream.concat(schedulers.keySet().stream(), dispatchers.keySet().stream())
                .distinct()
                .forEach(uid -> {
                    Cluster cluster = fleet.cluster(uid).orElseThrow();
                    ClusterStatus status = cluster.status();
                    String scheduler = schedulers.get(uid);
                    Cluster moved = cluster.withStatus(status.withHomes(
                            scheduler == null ? status.homeScheduler() : scheduler,
                            dispatchers.getOrDefault(uid, Objects.requireNonNull(status.homeDispatcher()))));
                    if (scheduler == null) changes.save(moved);
                    else
                        changes.save(
                                moved,
                                EventType.CLUSTER_ATTACHED,
                                "Moved from the pool of %s to that of %s."
                                        .formatted(status.homeScheduler(), scheduler));
                });
        return changes.list();
    }

    public List<String> warnings(Fleet fleet, ClusterSpec spec) {
        var warnings = new ArrayList<String>();
        if (spec.homeScheduler() != null
                && fleet.scheduler(spec.homeScheduler()).isEmpty()) {
            warnings.add("spec.homeScheduler: there is no scheduler %s, so another is used until there is."
                    .formatted(spec.homeScheduler()));
        }
        if (spec.homeDispatcher() != null && !lanes.owners().contains(spec.homeDispatcher())) {
            warnings.add("spec.homeDispatcher: there is no dispatcher %s, so another is used. There %s %s."
                    .formatted(
                            spec.homeDispatcher(),
                            lanes.owners().size() == 1 ? "is" : "are",
                            String.join(", ", lanes.owners())));
        }
        return warnings;
    }
}
