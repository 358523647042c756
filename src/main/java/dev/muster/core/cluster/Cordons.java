package dev.muster.core.cluster;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Cordon;
import dev.muster.model.DrainProgress;
import dev.muster.model.EventType;
import dev.muster.model.Failover;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Problem;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.Room;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Cordons and drains, of a cluster or of one node. The workloads do the moving, each within its budget. */
public final class Cordons {
    private static final int NAMED_BLOCKERS = 5;

    private Cordons() {}

    public static Decision set(Situation situation, Cluster cluster, Command.SetCordon command) {
        String node = command.node();
        ClusterStatus status = cluster.status();
        if (status.provision() != null && status.provision().step() == ProvisionStatus.Step.DISMANTLING)
            return Decision.conflict(
                    "The machines of cluster %s are being deleted, and that cannot be called off."
                            .formatted(cluster.key()),
                    "Apply the cluster again when it is gone.");
        Cordon before = status.cordons().stream()
                .filter(cordon -> Objects.equals(cordon.node(), node))
                .findFirst()
                .orElse(null);
        if (before == null && node != null && !hasNode(situation, cluster, node)) {
            return Decision.refuse(Problem.invalid(
                    "node",
                    "must be a node of cluster %s, was \"%s\"".formatted(cluster.key(), node),
                    "Run `muster describe cluster %s` to see its nodes."
                            .formatted(cluster.key().arguments())));
        }
        boolean wasDraining = before != null && before.draining();
        Cordon after = switch (command.step()) {
            case CORDON -> new Cordon(node, wasDraining);
            case DRAIN -> new Cordon(node, true);
            case CANCEL_DRAIN ->
                before == null && !(node == null && status.deleting()) ? null : new Cordon(node, false);
            case UNCORDON -> null;
        };
        boolean calledOff = node == null
                && (command.step() == Command.SetCordon.Step.CANCEL_DRAIN
                        || command.step() == Command.SetCordon.Step.UNCORDON);
        boolean deleting = status.deleting() && !calledOff;
        if (Objects.equals(before, after) && deleting == status.deleting())
            return Decision.of(new Changes(), Reply.Effect.UNCHANGED, cluster, warnings(status, command));
        var cordons = new ArrayList<>(status.cordons());
        cordons.remove(before);
        if (after != null) cordons.add(after);
        Cluster changed = cluster.withStatus(status.withLifecycle(deleting, cordons));
        changed = changed.withStatus(changed.status().withDrain(progress(situation, changed)));
        var changes = new Changes().add(note(changed, command, deleting != status.deleting()));
        return Decision.of(
                changes,
                Reply.Effect.CHANGED,
                Transition.record(changes, situation, cluster, changed),
                warnings(changed.status(), command));
    }

    /** The instances that must still leave. A lost one has been replaced, and only a deletion waits for its stop. */
    public static List<Instance> remaining(Situation situation, Cluster cluster) {
        ClusterStatus status = cluster.status();
        return situation.fleet().instancesOn(cluster).stream()
                .filter(instance -> status.isDraining(instance.spec().node())
                        && (status.deleting() || instance.phase() != InstancePhase.LOST))
                .toList();
    }

    static @Nullable DrainProgress progress(Situation situation, Cluster cluster) {
        ClusterStatus status = cluster.status();
        if (!status.isBeingEmptied()) return null;
        List<Instance> remaining = remaining(situation, cluster);
        int total = Math.max(
                remaining.size(), status.drain() == null ? 0 : status.drain().total());
        return new DrainProgress(
                total, remaining.size(), remaining.isEmpty() ? "" : waitingFor(situation, cluster, remaining));
    }

    /** The cluster's namespace reads this, so the instances of others are only counted. */
    private static String waitingFor(Situation situation, Cluster cluster, List<Instance> remaining) {
        ClusterStatus status = cluster.status();
        List<Instance> own = remaining.stream()
                .filter(instance -> instance.metadata()
                        .namespace()
                        .equals(cluster.metadata().namespace()))
                .toList();
        int others = remaining.size() - own.size();
        String named = own.stream()
                .sorted(Comparator.comparing((Instance instance) -> !isPinned(situation, instance))
                        .thenComparing(Instance::key))
                .limit(NAMED_BLOCKERS)
                .map(instance -> "%s (%s)"
                        .formatted(
                                instance.key(),
                                isPinned(situation, instance)
                                        ? "pinned by failover.mode never"
                                        : Spelling.of(instance.phase())))
                .collect(Collectors.joining(", "));
        Health.State health = status.health().state();
        return "Waiting for %s to move or stop: %s%s%s."
                        .formatted(
                                Spelling.count(remaining.size(), "instance"),
                                named,
                                own.size() > NAMED_BLOCKERS ? ", ..." : "",
                                others == 0 ? "" : (own.isEmpty() ? "" : ", and ") + others + " of other namespaces")
                + (health == Health.State.READY
                        ? ""
                        : " The cluster is %s, so it cannot confirm a stop.".formatted(Spelling.of(health)))
                + (status.deleting() ? " Delete it with --force to leave them behind." : "");
    }

    private static boolean isPinned(Situation situation, Instance instance) {
        return instance.phase().isActive()
                && situation
                        .fleet()
                        .workloadOf(instance)
                        .filter(workload -> workload.spec().failoverMode() == Failover.Mode.NEVER
                                && workload.status().job() == null)
                        .isPresent();
    }

    private static boolean hasNode(Situation situation, Cluster cluster, String node) {
        Room room = cluster.status().room();
        return (room != null
                        && room.nodes().stream().anyMatch(known -> known.name().equals(node)))
                || situation.fleet().instancesOn(cluster).stream()
                        .anyMatch(instance -> node.equals(instance.spec().node()));
    }

    private static Change note(Cluster cluster, Command.SetCordon command, boolean deletionCancelled) {
        String subject = command.node() == null ? "The cluster" : "Node " + command.node();
        String besides = deletionCancelled ? " Its deletion is cancelled." : "";
        return switch (command.step()) {
            case CORDON -> new Change.Note(EventType.CLUSTER_CORDONED, cluster, subject + " takes no new instances.");
            case DRAIN -> new Change.Note(EventType.CLUSTER_DRAINING, cluster, subject + " is being drained.");
            case CANCEL_DRAIN ->
                new Change.Note(
                        EventType.CLUSTER_CORDONED,
                        cluster,
                        subject + " is no longer being drained, and stays cordoned." + besides);
            case UNCORDON ->
                new Change.Note(
                        EventType.CLUSTER_UNCORDONED, cluster, subject + " takes new instances again." + besides);
        };
    }

    private static List<String> warnings(ClusterStatus status, Command.SetCordon command) {
        if (command.step() != Command.SetCordon.Step.UNCORDON
                || status.cordons().isEmpty()) return List.of();
        return List.of(
                status.isCordoned(null)
                        ? "The cluster as a whole is still cordoned."
                        : "Still cordoned, until each is uncordoned by name: "
                                + status.cordons().stream()
                                        .map(cordon -> "node " + cordon.node())
                                        .limit(NAMED_BLOCKERS)
                                        .collect(Collectors.joining(", "))
                                + (status.cordons().size() > NAMED_BLOCKERS ? ", ..." : "."));
    }
}
