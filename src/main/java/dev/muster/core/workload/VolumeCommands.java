package dev.muster.core.workload;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Phrases;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Kind;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Metadata;
import dev.muster.model.Plot;
import dev.muster.model.Problem;
import dev.muster.model.Ref;
import dev.muster.model.Volume;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The life of the records that say where replicas keep their data. */
public final class VolumeCommands {
    private VolumeCommands() {}

    /** What is wrong with writing this volume. */
    public static Optional<Problem> check(Situation situation, Volume wanted) {
        Optional<Volume> current = situation.fleet().volumes().named(wanted.key());
        if (current.isEmpty())
            return Optional.of(new Problem(
                    ErrorCode.METHOD_NOT_ALLOWED,
                    "Volume %s does not exist, and only Muster makes volumes.".formatted(wanted.key()),
                    "Give a workload run.volumes."));
        return current.get().spec().equals(wanted.spec())
                ? Optional.empty()
                : Optional.of(Problem.invalid(
                        "spec",
                        "of a volume cannot be changed",
                        "Muster does not move data. Only labels and annotations can be changed."));
    }

    public static Decision put(Situation situation, Volume wanted) {
        return check(situation, wanted).map(Decision::refuse).orElseGet(() -> {
            Volume current = situation.fleet().volumes().named(wanted.key()).orElseThrow();
            if (current.metadata().sameLabelsAndAnnotations(wanted.metadata())) return Decision.unchanged(current);
            Volume changed = current.withMetadata(current.metadata().changedTo(wanted.metadata(), false));
            return Decision.changed(changed, EventType.VOLUME_CHANGED, Phrases.change(false));
        });
    }

    /** Deletes the data. By force it drops only the record, and leaves them where they are. */
    public static Decision delete(Situation situation, Volume volume, boolean force) {
        Instance user = users(situation.fleet(), volume)
                .filter(instance ->
                        !instance.isDismissed() && !instance.status().released())
                .findFirst()
                .orElse(null);
        if (user != null && user.phase() != InstancePhase.LOST)
            return Decision.conflict(
                    "Volume %s is in use by instance %s."
                            .formatted(volume.key(), user.metadata().name()),
                    "Scale its workload down or delete it first. If its cluster is gone for good, run `muster release %s`."
                            .formatted(user.key().arguments()));
        var changes = new Changes();
        // Were it adopted when its cluster returns, it would run on without its data.
        users(situation.fleet(), volume)
                .filter(instance -> instance.phase() == InstancePhase.LOST
                        && !instance.status().released())
                .forEach(lost -> Lifecycle.stop(changes, situation, lost, "its volume was deleted"));
        if (force || !canErase(situation, volume)) {
            forget(changes, volume);
            return Decision.of(
                    changes,
                    Reply.Effect.DELETED,
                    null,
                    List.of("Its data are left behind on " + Spot.of(volume).name() + "."));
        }
        return Decision.of(changes, Reply.Effect.DELETING, markDeleting(changes, volume));
    }

    public static List<Change> erased(Situation situation, Cluster cluster, List<Plot> plots) {
        var changes = new Changes();
        plots.stream()
                .map(Plot::key)
                .distinct()
                .flatMap(key -> situation.fleet().volumes().named(key).stream())
                .filter(volume -> volume.phase() == Volume.Phase.DELETING
                        && volume.spec().clusterKey().equals(cluster.key()))
                .forEach(volume -> changes.remove(volume, EventType.VOLUME_DELETED, "Deleted, with its data."));
        return changes.list();
    }

    /** The name of the replica's volume at that place, which is made unless it is there. */
    static String claim(
            Changes changes,
            Situation situation,
            Workload workload,
            int index,
            Cluster cluster,
            @Nullable String node) {
        // Kubernetes takes the pod to its storage, wherever Muster put it, unless it is bound to its node.
        boolean onNode = workload.spec().per() == WorkloadSpec.Per.NODE
                || !cluster.status().provider().equals(KubernetesSpec.PROVIDER);
        var spec = new Volume.Spec(
                workload.metadata().name(),
                index,
                cluster.metadata().name(),
                cluster.metadata().namespace(),
                onNode ? node : null);
        for (Volume volume : situation.fleet().volumes().ofReplica(workload.key(), index)) {
            // A cluster may not always have named its nodes.
            boolean sameNode = spec.node() == null
                    || volume.spec().node() == null
                    || spec.node().equals(volume.spec().node());
            if (sameNode && volume.spec().clusterKey().equals(cluster.key()))
                return volume.metadata().name();
        }
        Ref ref = Lifecycle.name(situation, Kind.VOLUME, workload, index);
        var volume = new Volume(
                Metadata.of(ref.key(), workload.metadata().labels()).created(ref.uid(), situation.now()),
                spec,
                new Volume.Status(Volume.Phase.KEPT));
        changes.save(volume, EventType.VOLUME_CREATED, "On " + Spot.of(volume).name() + ".");
        return ref.name();
    }

    /** When their workload goes. A cluster erases none while an instance still uses it. */
    static void followDeletion(Changes changes, Situation situation, Workload workload) {
        if (!workload.spec().deleteVolumes()) return;
        for (Volume volume : situation.fleet().volumes().ofWorkload(workload.key())) {
            if (canErase(situation, volume)) markDeleting(changes, volume);
            else forget(changes, volume);
        }
    }

    public static Stream<Instance> users(Fleet fleet, Volume volume) {
        return fleet.cluster(volume.spec().clusterKey()).stream()
                .flatMap(cluster -> fleet.instancesOn(cluster).stream())
                .filter(instance -> volume.key().equals(instance.volumeKey()));
    }

    private static boolean canErase(Situation situation, Volume volume) {
        return situation
                .fleet()
                .cluster(volume.spec().clusterKey())
                .filter(cluster -> !situation.policy().reportsOnItself(cluster))
                .isPresent();
    }

    private static Volume markDeleting(Changes changes, Volume volume) {
        var deleting = new Volume(volume.metadata(), volume.spec(), new Volume.Status(Volume.Phase.DELETING));
        if (!deleting.equals(volume))
            changes.save(deleting, EventType.VOLUME_DELETING, "It is deleted once its cluster has erased the data.");
        return deleting;
    }

    private static void forget(Changes changes, Volume volume) {
        changes.remove(
                volume,
                EventType.VOLUME_DELETED,
                "Forgotten. Its data are left on " + Spot.of(volume).name() + ".");
    }
}
