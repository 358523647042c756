package dev.muster.core.cluster;

import dev.muster.core.Observation;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Situation;
import dev.muster.core.provisioning.Provisioning;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Cordon;
import dev.muster.model.EventType;
import dev.muster.model.Health;
import dev.muster.model.Metadata;
import dev.muster.model.ProviderConfig;
import dev.muster.model.Provision;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.ProvisionStatus.Node;
import dev.muster.model.ProvisionStatus.NodePhase;
import dev.muster.model.ProvisionStatus.Step;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Stores each move of a cluster that Muster builds, with its events, cordons and profile. */
public final class Builds {
    private Builds() {}

    public static List<Change> checked(Situation situation, Cluster cluster, Observation.BuildChecked checked) {
        ProvisionStatus status = cluster.status().provision();
        Provision spec = cluster.spec().provision();
        if (status == null
                || spec == null
                || status.step() != Step.CHECKING
                || checked.generation() != cluster.metadata().generation()) return List.of();
        var keys = new ProviderConfig(
                Metadata.of(cluster.generatedConfig(), Map.of())
                        .created(situation.ids().next(), situation.now()),
                checked.keys(),
                new ProviderConfig.Status(checked.keys().secrets()));
        return new Changes()
                .save(keys, EventType.PROVIDER_CONFIG_CREATED, "Generated for cluster %s.".formatted(cluster.key()))
                .addAll(move(situation, cluster, status, Provisioning.checked(spec, status, checked.publicAddresses())))
                .list();
    }

    public static List<Change> seen(Situation situation, Cluster cluster, Observation.BuildSeen seen) {
        ProvisionStatus status = cluster.status().provision();
        if (status == null) return List.of();
        ProvisionStatus next = Provisioning.seen(status, seen);
        if (seen.step() == Step.DISMANTLING && seen.empty() && next.nodes().isEmpty())
            return Unregistration.finish(situation, cluster).list();
        return move(situation, cluster, status, next);
    }

    static List<Change> review(Situation situation, Cluster cluster) {
        ProvisionStatus status = cluster.status().provision();
        Provision spec = cluster.spec().provision();
        if (status == null || spec == null) return List.of();
        boolean empty = cluster.status().deleting()
                && situation.fleet().instancesOn(cluster).isEmpty();
        return move(
                situation,
                cluster,
                status,
                empty ? Provisioning.dismantled(status) : Provisioning.advance(situation, cluster, spec, status));
    }

    /** Whether anything may have been made for it. */
    static boolean hasMachines(Cluster cluster) {
        return cluster.status().provision() != null
                && cluster.status().provision().step() != Step.CHECKING;
    }

    private static List<Change> move(
            Situation situation, Cluster cluster, ProvisionStatus before, ProvisionStatus after) {
        if (after.equals(before)) return List.of();
        ClusterStatus status = cluster.status().withProvision(after);
        status = status.withLifecycle(status.deleting(), cordons(status, before, after));
        if (after.step() == Step.DISMANTLING && before.step() != Step.DISMANTLING)
            status = status.withHealth(new Health(Health.State.STARTING, "", situation.now(), false));
        if (!cluster.withStatus(status)
                .profile()
                .spec()
                .equals(cluster.profile().spec()))
            status = status.withDelivery(Registration.redelivery(situation, status.delivery()));
        Cluster changed = cluster.withStatus(status);
        var changes = new Changes();
        noteNodes(changes, changed, before, after);
        if (after.step() != before.step())
            changes.add(new Change.Note(
                    EventType.CLUSTER_PROVISIONING,
                    changed,
                    (Spelling.of(after.step()) + ". " + after.progress()).strip()));
        if (after.failure() != null && !after.failure().equals(before.failure()))
            changes.add(new Change.Note(
                    EventType.CLUSTER_PROVISION_FAILED,
                    changed,
                    "At step %s: %s"
                            .formatted(
                                    Spelling.of(after.step()), after.failure().message())));
        Transition.record(changes, situation, cluster, changed);
        return changes.list();
    }

    /** A node is kept drained from when it is to go until it is gone, or wanted again. */
    private static List<Cordon> cordons(ClusterStatus status, ProvisionStatus before, ProvisionStatus after) {
        Set<String> was = leaving(before);
        Set<String> is = leaving(after);
        if (was.equals(is)) return status.cordons();
        var cordons = new ArrayList<>(status.cordons());
        cordons.removeIf(
                cordon -> cordon.node() != null && (was.contains(cordon.node()) || is.contains(cordon.node())));
        is.forEach(node -> cordons.add(new Cordon(node, true)));
        return cordons;
    }

    private static Set<String> leaving(ProvisionStatus status) {
        return status.nodes().stream()
                .filter(node ->
                        status.isInService() && node.phase() != NodePhase.CREATING && node.phase() != NodePhase.RUNNING)
                .map(Node::name)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static void noteNodes(Changes changes, Cluster cluster, ProvisionStatus before, ProvisionStatus after) {
        Map<String, Node> remaining = after.nodes().stream().collect(Collectors.toMap(Node::uuid, node -> node));
        for (Node was : before.nodes()) {
            Node is = remaining.get(was.uuid());
            if (is == null && was.phase() == NodePhase.DELETING)
                changes.add(new Change.Note(
                        EventType.CLUSTER_MACHINE_DELETED,
                        cluster,
                        "The machine of %s is deleted.".formatted(was.name())));
            else if (is == null)
                changes.add(new Change.Note(
                        EventType.CLUSTER_MACHINE_LOST,
                        cluster,
                        "The machine of %s has vanished.".formatted(was.name())));
            else if (was.machineId() == null && is.machineId() != null)
                changes.add(new Change.Note(
                        EventType.CLUSTER_MACHINE_ADDED, cluster, "The machine of %s runs.".formatted(was.name())));
        }
    }
}
