package dev.muster.core.control;

import dev.muster.core.fleet.Coverage;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.workload.Retention;
import dev.muster.model.Application;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Namespace;
import dev.muster.model.Workload;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What must be looked at again because of the changes so far. It queues keys, so many changes cost one look. */
final class Agenda {
    final Set<Key> workloads = new LinkedHashSet<>();
    final Set<Key> applications = new LinkedHashSet<>();
    /** Those of them that may have to shut a gate. The others can wait until their workloads have all been seen to. */
    final Set<Key> shakenApplications = new HashSet<>();

    final Set<String> clusters = new LinkedHashSet<>();
    final Set<String> namespaces = new LinkedHashSet<>();

    /** Clusters that their scheduler does not yet know as they are. */
    final Set<String> changedSites = new LinkedHashSet<>();

    /** Clusters that may now take what they could not. */
    final Set<String> grownSites = new LinkedHashSet<>();

    /** Namespaces whose quota may now allow what it did not. */
    final Set<String> grownQuotas = new LinkedHashSet<>();

    /** The finished instances that are still kept, by the time since when. */
    final Alarms<Key> finished = new Alarms<>();

    private final Fleet fleet;

    Agenda(Fleet fleet) {
        this.fleet = fleet;
        fleet.clusters().forEach(cluster -> clusters.add(cluster.uid()));
        for (Cluster cluster : fleet.clusters())
            fleet.finishedOn(cluster).forEach(instance -> finished.set(instance.key(), Retention.keptSince(instance)));
        fleet.workloads().forEach(workload -> workloads.add(workload.key()));
        fleet.library().all().stream()
                .filter(Application.class::isInstance)
                .forEach(application -> noteApplication(application.key(), true));
    }

    static <T> T takeFirst(Set<T> queue) {
        Iterator<T> iterator = queue.iterator();
        T first = iterator.next();
        iterator.remove();
        return first;
    }

    void noteApplication(Key application, boolean shaken) {
        applications.add(application);
        if (shaken) shakenApplications.add(application);
    }

    void noteNamespace(@Nullable Namespace before, @Nullable Namespace after) {
        if (before != null && (after == null || !before.spec().equals(after.spec())))
            grownQuotas.add(before.metadata().name());
    }

    void noteCluster(@Nullable Cluster before, Cluster after) {
        clusters.add(after.uid());
        if (before != null && looksTheSame(before, after)) return;
        changedSites.add(after.uid());
        grownSites.add(after.uid());
        revisitWorkloadsOn(after);
        revisitCoverageOf(after);
        fleet.volumes().on(after.key()).forEach(volume -> workloads.add(volume.workloadKey()));
    }

    /** When a registration gives up an identity, another can have it. Whether the others may name it goes by its sharing. */
    void revisitTwinsOf(Cluster before, @Nullable Cluster after) {
        String identity = before.identity();
        if (identity != null
                && (after == null
                        || !identity.equals(after.identity())
                        || !before.spec().sharedWith().equals(after.spec().sharedWith())))
            fleet.clustersWith(identity).forEach(twin -> clusters.add(twin.uid()));
    }

    void noteRemoved(Cluster cluster) {
        clusters.add(cluster.uid());
        changedSites.add(cluster.uid());
        revisitCoverageOf(cluster);
        fleet.volumes().on(cluster.key()).forEach(volume -> workloads.add(volume.workloadKey()));
    }

    void noteWorkload(@Nullable Workload before, @Nullable Workload after) {
        Workload workload = Objects.requireNonNull(after != null ? after : before);
        workloads.add(workload.key());
        if (workload.application() != null)
            noteApplication(
                    workload.application(),
                    before == null
                            || (after != null
                                    && before.status().version()
                                            != after.status().version()));
        if (before != null
                && (after == null
                        || before.metadata().generation() != after.metadata().generation()))
            workloads.addAll(before.neighbours());
    }

    void noteInstance(@Nullable Instance before, @Nullable Instance after) {
        Instance instance = Objects.requireNonNull(after != null ? after : before);
        workloads.add(instance.workloadKey());
        if (instance.status().finished()) finished.set(instance.key(), Retention.keptSince(after));
        revisitApplicationOf(
                instance,
                before != null
                        && before.phase() == InstancePhase.RUNNING
                        && before.status().passing());
        boolean counted = before != null && before.isPresent();
        if (counted != (after != null && after.isPresent())) notePresence(instance, counted);
        String cluster = instance.spec().clusterUid();
        Coverage coverage = fleet.coverages().get(instance.workloadKey());
        if (coverage != null) coverage.unsettle(cluster);
        boolean finishes = after != null
                && after.status().finished()
                && before != null
                && !before.status().finished();
        if (before != null && after != null && !finishes && before.reservation().equals(after.reservation())) {
            if (fleet.clusterOf(instance).status().isBeingEmptied()) clusters.add(cluster);
            return;
        }
        clusters.add(cluster);
        changedSites.add(cluster);
        if (after == null || finishes) grownSites.add(cluster);
    }

    void revisitWorkloadsOn(Cluster cluster) {
        for (Instance instance : fleet.instancesOn(cluster)) {
            fleet.unsettle(instance);
            revisitApplicationOf(instance, true);
            if (workloads.add(instance.workloadKey())) revisitNeighbours(instance.workloadKey());
        }
    }

    private void revisitApplicationOf(Instance instance, boolean shaken) {
        if (fleet.library().hasApplications())
            fleet.workloadOf(instance)
                    .map(Workload::application)
                    .ifPresent(application -> noteApplication(application, shaken));
    }

    private void revisitCoverageOf(Cluster cluster) {
        fleet.coverages().forEach((workload, coverage) -> {
            coverage.unsettle(cluster.uid());
            workloads.add(workload);
        });
    }

    private void notePresence(Instance instance, boolean left) {
        String namespace = instance.metadata().namespace();
        if (fleet.namespace(namespace).isPresent()) {
            namespaces.add(namespace);
            if (left) grownQuotas.add(namespace);
        }
        revisitNeighbours(instance.workloadKey());
    }

    private void revisitNeighbours(Key workload) {
        workloads.addAll(fleet.followersOf(workload));
        fleet.workload(workload).ifPresent(found -> workloads.addAll(found.neighbours()));
    }

    /** Whether nothing changed that placement or an instance depends on. */
    private static boolean looksTheSame(Cluster before, Cluster after) {
        ClusterStatus was = before.status();
        ClusterStatus is = after.status();
        return before.metadata().generation() == after.metadata().generation()
                && before.metadata().labels().equals(after.metadata().labels())
                && was.phase() == is.phase()
                && was.health().equals(is.health())
                && was.cordons().equals(is.cordons())
                && Objects.equals(was.homeScheduler(), is.homeScheduler())
                && Objects.equals(was.room(), is.room());
    }
}
