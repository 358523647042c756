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
import dev.muster.model.Stray;
import dev.muster.model.Version;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Derives what the dispatchers must be told from what is stored. They are told nothing of clusters that report on themselves. */
final class Orders {
    private final Fleet fleet;
    private final Policy policy;

    /** Takes a dispatcher's name, and an order for it. */
    interface Sink extends BiConsumer<String, Order> {}

    private enum Intent {
        START,
        STOP,
        LEAVE
    }

    Orders(Fleet fleet, Policy policy) {
        this.fleet = fleet;
        this.policy = policy;
    }

    void all(Sink sink) {
        fleet.clusters().forEach(cluster -> forCluster(null, cluster, sink));
    }

    void forCluster(@Nullable Cluster before, @Nullable Cluster after, Sink sink) {
        String was = dispatcherOf(before);
        String is = dispatcherOf(after);
        if (before != null && was != null && !was.equals(is))
            sink.accept(was, is == null ? new Order.Untrack(before.uid()) : new Order.HandOver(before.uid()));
        if (after == null || is == null) return;
        Cluster known = is.equals(was) ? before : null;
        if (known == null
                || isAnswering(known) != isAnswering(after)
                || known.status().delivery().revision()
                        != after.status().delivery().revision())
            sink.accept(is, new Order.Track(after.profile(), isAnswering(after)));
        if (known == null) fleet.instancesOn(after).forEach(instance -> forInstance(null, instance, sink));
        List<Stray> strays = after.status().strays();
        if (strays.equals(known == null ? List.of() : known.status().strays())) return;
        sink.accept(is, new Order.WatchStrays(after.uid(), !strays.isEmpty()));
        for (Stray stray : strays) {
            if (stray.removing()) sink.accept(is, new Order.Stop(after.uid(), stray.berth()));
        }
    }

    void forInstance(@Nullable Instance before, @Nullable Instance after, Sink sink) {
        Intent intent = intentOf(after);
        Instance instance = after != null ? after : before;
        String dispatcher =
                instance == null || intent == intentOf(before) ? null : dispatcherOf(fleet.clusterOf(instance));
        if (instance == null || dispatcher == null) return;
        String cluster = instance.spec().clusterUid();
        sink.accept(
                dispatcher,
                switch (intent) {
                    case START -> new Order.Start(cluster, assignment(instance));
                    case STOP -> new Order.Stop(cluster, Berth.of(instance));
                    case LEAVE -> new Order.Leave(cluster, instance.uid());
                });
    }

    private @Nullable String dispatcherOf(@Nullable Cluster cluster) {
        return cluster == null || policy.reportsOnItself(cluster)
                ? null
                : cluster.status().homeDispatcher();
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
