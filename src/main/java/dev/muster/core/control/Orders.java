package dev.muster.core.control;

import dev.muster.core.Order;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Homes;
import dev.muster.core.fleet.Policy;
import dev.muster.core.workload.MetricsKeys;
import dev.muster.core.workload.Secrets;
import dev.muster.core.workload.VolumeCommands;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.BuildPlan;
import dev.muster.model.Cluster;
import dev.muster.model.Credentials;
import dev.muster.model.Endpoint;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceSpec;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Membership;
import dev.muster.model.ProviderConfig;
import dev.muster.model.ReadyEndpoint;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.model.Stray;
import dev.muster.model.Volume;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Derives what the dispatchers must be told from what is stored. They are told nothing of clusters that report on themselves. */
final class Orders {
    private final Fleet fleet;
    private final Policy policy;
    private final Homes homes;

    /** Takes a dispatcher's name, and an order for it. */
    interface Sink extends BiConsumer<String, Order> {}

    private enum Intent {
        START,
        STOP,
        LEAVE
    }

    Orders(Fleet fleet, Policy policy, Homes homes) {
        this.homes = homes;
        this.fleet = fleet;
        this.policy = policy;
    }

    void all(Set<String> dispatchers, Sink sink) {
        Sink theirs = (dispatcher, order) -> {
            if (dispatchers.contains(dispatcher)) sink.accept(dispatcher, order);
        };
        for (Cluster cluster : fleet.clusters()) {
            if (dispatchers.contains(cluster.status().homeDispatcher())) forCluster(null, cluster, theirs);
            fleet.instancesOn(cluster).forEach(instance -> advertise(null, instance, theirs));
        }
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
        if (after.status().provision() != null
                && (known == null
                        || !known.spec().equals(after.spec())
                        || !after.status().provision().equals(known.status().provision())))
            sink.accept(is, build(after));
        if (known == null) {
            fleet.instancesOn(after).forEach(instance -> direct(null, instance, sink));
            fleet.finishedOn(after).forEach(instance -> direct(null, instance, sink));
            fleet.volumes().on(after.key()).forEach(volume -> forVolume(volume, sink));
        }
        List<Stray> strays = after.status().strays();
        if (strays.equals(known == null ? List.of() : known.status().strays())) return;
        sink.accept(is, new Order.WatchStrays(after.uid(), !strays.isEmpty()));
        for (Stray stray : strays) {
            if (stray.removing()) sink.accept(is, new Order.Stop(after.uid(), stray.berth()));
        }
    }

    /** It waits for the end of the last instance that has the volume, whose late start would make the data anew. */
    void forVolume(Volume volume, Sink sink) {
        Cluster cluster = fleet.cluster(volume.spec().clusterKey()).orElse(null);
        String dispatcher = dispatcherOf(cluster);
        if (cluster != null
                && dispatcher != null
                && volume.phase() == Volume.Phase.DELETING
                && VolumeCommands.users(fleet, volume).findAny().isEmpty())
            sink.accept(dispatcher, new Order.Erase(cluster.uid(), volume.plot()));
    }

    void forInstance(@Nullable Instance before, @Nullable Instance after, Sink sink) {
        advertise(before, after, sink);
        direct(before, after, sink);
        Key volume = before == null ? null : before.volumeKey();
        if (volume != null && (after == null || after.status().finished()))
            fleet.volumes().named(volume).ifPresent(found -> forVolume(found, sink));
    }

    void echo(Cluster cluster, Sighting taken, Sink sink) {
        String dispatcher = dispatcherOf(cluster);
        if (dispatcher != null) sink.accept(dispatcher, new Order.Echo(cluster.uid(), taken));
    }

    private void advertise(@Nullable Instance before, @Nullable Instance after, Sink sink) {
        if (serving(before).equals(serving(after))) return;
        Instance instance = Objects.requireNonNull(after != null ? after : before);
        List<ReadyEndpoint> endpoints = after == null
                ? List.of()
                : fleet.workloadOf(after)
                        .map(workload -> ReadyEndpoint.of(workload, after))
                        .orElse(List.of());
        var order = new Order.Advertise(instance.spec().clusterUid(), instance.ref(), endpoints);
        homes.dispatchers().forEach(dispatcher -> sink.accept(dispatcher, order));
    }

    private static List<Endpoint> serving(@Nullable Instance instance) {
        return instance != null && instance.status().ready() ? instance.status().endpoints() : List.of();
    }

    private void direct(@Nullable Instance before, @Nullable Instance after, Sink sink) {
        Intent intent = intentOf(after);
        Instance instance = after != null ? after : before;
        String dispatcher =
                instance == null || intent == intentOf(before) ? null : dispatcherOf(fleet.clusterOf(instance));
        if (instance == null || dispatcher == null) return;
        String cluster = instance.spec().clusterUid();
        sink.accept(
                dispatcher,
                switch (intent) {
                    case START -> start(instance);
                    case STOP -> new Order.Stop(cluster, Berth.of(instance), stopDelay(instance));
                    case LEAVE -> new Order.Leave(cluster, instance.uid());
                });
    }

    private @Nullable String dispatcherOf(@Nullable Cluster cluster) {
        return cluster == null || policy.reportsOnItself(cluster)
                ? null
                : cluster.status().homeDispatcher();
    }

    private Order build(Cluster cluster) {
        Credentials keys = fleet.providerConfig(cluster.generatedConfig())
                .filter(config -> !config.isLocked())
                .map(ProviderConfig::spec)
                .orElse(null);
        return new Order.Build(new BuildPlan(
                cluster.ref(),
                cluster.metadata().generation(),
                cluster.account().orElseThrow(),
                Objects.requireNonNull(cluster.spec().provision()),
                Objects.requireNonNull(cluster.status().provision()),
                keys));
    }

    /** One whose secrets cannot be read is left as it is. Its workload says so. */
    private Order start(Instance instance) {
        InstanceSpec spec = instance.spec();
        Workload workload = fleet.workloadOf(instance).orElseThrow();
        Membership part = workload.status().part();
        Run own = workload.version(spec.version()).orElseThrow().run();
        Run run = part == null
                ? own
                : own.withVariables(part.variables(
                        policy.applications().metadataUrl(),
                        policy.applications().metadataCa()));
        int retries = run.restart() == Run.Restart.ON_FAILURE
                ? workload.spec().jobTerms().retriesWith(run.restart())
                : 0;
        boolean nodeBound = workload.spec().per() == WorkloadSpec.Per.NODE;
        return Secrets.valuesFor(fleet, instance.metadata().namespace(), run)
                .fold(
                        secrets -> new Order.Start(
                                spec.clusterUid(),
                                MetricsKeys.given(
                                        fleet,
                                        policy,
                                        workload,
                                        instance,
                                        new Assignment(
                                                Berth.of(instance),
                                                spec.workload(),
                                                spec.index(),
                                                run,
                                                spec.resources(),
                                                secrets,
                                                spec.volume(),
                                                retries,
                                                nodeBound))),
                        unreadable -> new Order.Leave(spec.clusterUid(), instance.uid()));
    }

    /** Those who route to it need a moment to learn that its endpoints are withdrawn. */
    private Duration stopDelay(Instance instance) {
        if (!instance.status().passing() || instance.status().endpoints().isEmpty()) return Duration.ZERO;
        return fleet.workloadOf(instance)
                .flatMap(workload -> workload.version(instance.spec().version()))
                .map(version -> version.run().stop())
                .orElse(Run.Stop.STANDARD)
                .delay();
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
