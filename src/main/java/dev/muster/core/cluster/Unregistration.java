package dev.muster.core.cluster;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Volume;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Deletes clusters. They are drained first, unless the deletion is forced. */
public final class Unregistration {
    private static final int NAMED_LEFTOVERS = 20;

    private Unregistration() {}

    public static Decision delete(Situation situation, Cluster cluster, boolean force) {
        Collection<Instance> instances = situation.fleet().instancesOn(cluster);
        if (force || (instances.isEmpty() && !Builds.hasMachines(cluster))) {
            List<String> warnings = leftovers(cluster, instances);
            if (Builds.hasMachines(cluster) || (cluster.account().isPresent() && !instances.isEmpty()))
                warnings.add("Its machines and addresses are left in the cloud. See `muster get leftovers`.");
            return Decision.of(finish(situation, cluster), Reply.Effect.DELETED, null, warnings);
        }
        if (cluster.status().deleting()) return Decision.of(new Changes(), Reply.Effect.DELETING, cluster);
        Cluster deleting = cluster.withStatus(
                cluster.status().withLifecycle(true, cluster.status().cordons()));
        deleting = deleting.withStatus(deleting.status().withDrain(Cordons.progress(situation, deleting)));
        var changes = new Changes()
                .add(new Change.Note(
                        EventType.CLUSTER_DELETING,
                        deleting,
                        "It is unregistered once its instances have moved"
                                + (Builds.hasMachines(cluster) ? " and its machines are deleted." : ".")));
        return Decision.of(changes, Reply.Effect.DELETING, Transition.record(changes, situation, cluster, deleting));
    }

    static Changes finish(Situation situation, Cluster cluster) {
        var changes = new Changes();
        for (Instance instance : situation.fleet().instancesOn(cluster)) {
            changes.remove(
                    instance,
                    EventType.INSTANCE_ABANDONED,
                    "Left behind on cluster %s, which was deleted by force.".formatted(cluster.key()));
        }
        for (Instance finished : situation.fleet().finishedOn(cluster))
            changes.remove(finished, EventType.INSTANCE_ABANDONED, "It had finished, and its cluster is unregistered.");
        for (Volume volume : situation.fleet().volumes().on(cluster.key())) {
            if (volume.phase() == Volume.Phase.DELETING)
                changes.remove(
                        volume,
                        EventType.VOLUME_DELETED,
                        "Forgotten, because its cluster is unregistered. Its data may be left there.");
        }
        if (cluster.spec().provision() != null)
            situation
                    .fleet()
                    .providerConfig(cluster.generatedConfig())
                    .ifPresent(keys ->
                            changes.remove(keys, EventType.PROVIDER_CONFIG_DELETED, "Deleted with its cluster."));
        return changes.remove(cluster, EventType.CLUSTER_UNREGISTERED, "Unregistered.")
                .add(new Change.Unregister(
                        cluster.profile().removedAt(situation.fleet().revision() + 1)));
    }

    /** Those of other namespaces are only counted. */
    private static List<String> leftovers(Cluster cluster, Collection<Instance> instances) {
        List<Instance> started =
                instances.stream().filter(instance -> !instance.isDormant()).toList();
        var warnings = new ArrayList<String>();
        started.stream()
                .filter(instance -> instance.metadata()
                        .namespace()
                        .equals(cluster.metadata().namespace()))
                .limit(NAMED_LEFTOVERS)
                .forEach(instance ->
                        warnings.add("Left behind, and perhaps still running: instance " + instance.key() + "."));
        if (started.size() > warnings.size()) {
            warnings.add("%d %s left behind; each has an InstanceAbandoned event."
                    .formatted(
                            started.size() - warnings.size(),
                            warnings.isEmpty() ? "of other namespaces were" : "more were"));
        }
        return warnings;
    }
}
