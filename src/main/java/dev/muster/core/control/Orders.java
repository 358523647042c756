package dev.muster.core.control;

import dev.muster.core.Order;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Policy;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Cluster;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceSpec;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Version;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Derives what the dispatcher must be told from what is stored. It is told nothing of clusters that report on themselves. */
final class Orders {
    private final Fleet fleet;
    private final Policy policy;

    private enum Intent {
        START,
        STOP,
        LEAVE
    }

    Orders(Fleet fleet, Policy policy) {
        this.fleet = fleet;
        this.policy = policy;
    }

    List<Order> all() {
        var orders = new ArrayList<Order>();
        for (Cluster cluster : fleet.clusters()) {
            forCluster(null, cluster).ifPresent(orders::add);
            fleet.instancesOn(cluster)
                    .forEach(instance -> forInstance(null, instance).ifPresent(orders::add));
        }
        return orders;
    }

    Optional<Order> forCluster(@Nullable Cluster before, @Nullable Cluster after) {
        boolean wasTracked = before != null && !policy.reportsOnItself(before);
        if (after == null || policy.reportsOnItself(after)) {
            return before != null && wasTracked ? Optional.of(new Order.Untrack(before.uid())) : Optional.empty();
        }
        if (before != null
                && wasTracked
                && isAnswering(before) == isAnswering(after)
                && before.status().delivery().revision()
                        == after.status().delivery().revision()) {
            return Optional.empty();
        }
        return Optional.of(new Order.Track(after.profile(), isAnswering(after)));
    }

    Optional<Order> forInstance(@Nullable Instance before, @Nullable Instance after) {
        Intent intent = intentOf(after);
        Instance instance = after != null ? after : before;
        if (instance == null || intent == intentOf(before) || policy.reportsOnItself(fleet.clusterOf(instance)))
            return Optional.empty();
        String cluster = instance.spec().clusterUid();
        return Optional.of(
                switch (intent) {
                    case START -> new Order.Start(cluster, assignment(instance));
                    case STOP -> new Order.Stop(cluster, Berth.of(instance));
                    case LEAVE -> new Order.Leave(cluster, instance.uid());
                });
    }

    private Assignment assignment(Instance instance) {
        InstanceSpec spec = instance.spec();
        Version version = fleet.workloadOf(instance)
                .flatMap(workload -> workload.version(spec.version()))
                .orElseThrow();
        return new Assignment(Berth.of(instance), spec.workload(), spec.index(), version.run(), spec.resources());
    }

    private static Intent intentOf(@Nullable Instance instance) {
        if (instance == null) return Intent.LEAVE;
        InstanceStatus status = instance.status();
        if (status.phase().isActive()) return Intent.START;
        return status.phase() == InstancePhase.STOPPING || status.released() ? Intent.STOP : Intent.LEAVE;
    }

    private static boolean isAnswering(Cluster cluster) {
        Health.State state = cluster.status().health().state();
        return state == Health.State.READY || state == Health.State.UNKNOWN;
    }
}
