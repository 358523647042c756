package dev.muster.core.workload;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Phrases;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.EventType;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Problem;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** What clients may do to a single instance. */
public final class InstanceCommands {
    private InstanceCommands() {}

    /** What is wrong with writing this instance. */
    public static Optional<Problem> check(Situation situation, Instance wanted) {
        Optional<Instance> current = situation.fleet().instance(wanted.key());
        if (current.isEmpty()) {
            return Optional.of(new Problem(
                    ErrorCode.METHOD_NOT_ALLOWED,
                    "Instance %s does not exist, and only Muster makes instances.".formatted(wanted.key()),
                    "Create or scale a workload."));
        }
        if (current.get().spec().equals(wanted.spec())) return Optional.empty();
        return Optional.of(Problem.invalid(
                "spec",
                "of an instance cannot be changed",
                "Change its workload. Of an instance, only labels and annotations can be changed."));
    }

    public static Decision put(Situation situation, Instance wanted) {
        return check(situation, wanted).map(Decision::refuse).orElseGet(() -> {
            Instance current = situation.fleet().instance(wanted.key()).orElseThrow();
            if (current.metadata().sameLabelsAndAnnotations(wanted.metadata())) return Decision.unchanged(current);
            Instance changed = current.withMetadata(current.metadata().changedTo(wanted.metadata(), false));
            return Decision.changed(changed, EventType.INSTANCE_CHANGED, Phrases.change(false));
        });
    }

    /** Stops it, after which its workload replaces it. Force drops the record of one whose stop nobody will confirm. */
    public static Decision delete(Situation situation, Instance instance, boolean force) {
        var changes = new Changes();
        Cluster cluster = situation.fleet().clusterOf(instance);
        if (force && (!isWatched(situation, instance) || situation.policy().reportsOnItself(cluster))) {
            Lifecycle.end(
                    changes,
                    situation,
                    instance,
                    EventType.INSTANCE_ABANDONED,
                    "Deleted by force, without a confirmed stop.");
            return Decision.of(
                    changes,
                    Reply.Effect.DELETED,
                    null,
                    List.of("Left behind on cluster %s, and perhaps still running.".formatted(cluster.key())));
        }
        if (!instance.isDismissed()) Lifecycle.stop(changes, situation, instance, "it was deleted");
        if (instance.isDormant()) return Decision.of(changes, Reply.Effect.DELETED, null);
        return Decision.of(
                changes,
                Reply.Effect.DELETING,
                instance.withStatus(instance.status().moveTo(InstancePhase.STOPPING, "Stopping: it was deleted.")));
    }

    /** Nothing is scaled for an instance that is already on its way out, so a repeat does no harm; nor where scaling would pick another. */
    public static Decision drop(Situation situation, Instance instance, boolean force) {
        Decision stop = delete(situation, instance, force);
        Workload workload = situation.fleet().workloadOf(instance).orElse(null);
        if (workload == null
                || workload.wanted() == 0
                || !instance.isPresent()
                || workload.isEverywhere()
                || workload.status().job() != null
                || instance.spec().volume() != null
                || workload.application() != null
                || workload.spec().autoscale() != null) return stop;
        var others = new Changes();
        List<Instance> slot =
                situation.fleet().replicasOf(workload).at(instance.spec().index());
        Lifecycle.stopAll(
                others, situation, slot.stream().filter(other -> !other.equals(instance)), "its replica was deleted");
        return stop.plus(others.list())
                .plus(WorkloadCommands.scale(situation, workload, workload.wanted() - 1)
                        .changes());
    }

    /** Marks it; its workload then replaces it, within the disruption budget. */
    public static Decision move(Situation situation, Instance instance, Command.Move command) {
        Cluster target = command.to() == null
                ? null
                : situation
                        .fleet()
                        .clusterFor(instance.metadata().namespace(), command.to())
                        .orElse(null);
        if (command.to() != null && target == null)
            return Decision.refuse(Problem.invalid(
                    "to",
                    "must be a cluster that the namespace may use, and there is no " + command.to(),
                    "Run `muster get clusters -A` to see them."));
        if (!instance.phase().isActive()) {
            return Decision.conflict(
                    "Instance %s is %s, so there is nothing to move."
                            .formatted(instance.key(), Spelling.of(instance.phase())),
                    "Move an instance that runs.");
        }
        if (situation
                .fleet()
                .workloadOf(instance)
                .filter(Workload::isEverywhere)
                .isPresent())
            return Decision.conflict(
                    "Instance %s belongs to its cluster or node, and never moves.".formatted(instance.key()),
                    "To take the workload off that cluster, change its placement.where.");
        InstanceStatus.Move move =
                command.cancel() ? null : new InstanceStatus.Move(false, target == null ? null : target.uid());
        boolean alreadyThere =
                target != null && target.uid().equals(instance.spec().clusterUid());
        if (alreadyThere || Objects.equals(move, instance.status().move())) return Decision.unchanged(instance);
        Optional<Problem> barred = target == null || move == null
                ? Optional.empty()
                : Trespass.obstacle(situation.fleet(), instance, target);
        if (barred.isPresent()) return Decision.refuse(barred.get());
        Instance marked = instance.withStatus(instance.status().withMove(move));
        String message = move == null
                ? "Its move is cancelled."
                : "It is to move to " + (target == null ? "another cluster" : target.key()) + ".";
        return Decision.changed(marked, EventType.INSTANCE_CHANGED, message);
    }

    public static Decision release(Situation situation, Instance instance) {
        if (instance.status().released() || instance.status().finished()) return Decision.unchanged(instance);
        if (isWatched(situation, instance) || instance.isDormant()) {
            return Decision.conflict(
                    "Instance %s is in contact, so its cluster can confirm a stop, and there is nothing to release."
                            .formatted(instance.key()),
                    "To replace it, run `muster delete instance %s`."
                            .formatted(instance.key().arguments()));
        }
        String why = "Released: it may be replaced, and is stopped if its cluster returns.";
        Instance released = instance.withStatus(
                instance.status().moveTo(InstancePhase.LOST, why).markedReleased());
        return Decision.changed(released, EventType.INSTANCE_RELEASED, why);
    }

    public static Decision report(Situation situation, Instance instance, Sighting seen) {
        Cluster cluster = situation.fleet().clusterOf(instance);
        if (!situation.policy().reportsOnItself(cluster)) {
            return Decision.conflict(
                    "Instance %s is on cluster %s, whose provider %s reports on it."
                            .formatted(
                                    instance.key(),
                                    cluster.key(),
                                    cluster.status().provider()),
                    "Report only on the instances of clusters with provider external.");
        }
        if (!seen.uid().isEmpty() && !seen.uid().equals(instance.uid())) {
            return Decision.conflict(
                    "The report is about uid %s, but instance %s has uid %s."
                            .formatted(seen.uid(), instance.key(), instance.uid()),
                    "List the cluster's instances again.");
        }
        if (instance.isDormant()) {
            return Decision.conflict(
                    "Instance %s is %s, and may not start yet."
                            .formatted(instance.key(), Spelling.of(instance.phase())),
                    "Start it when it is Scheduled.");
        }
        List<Change> changes = InstanceNews.of(situation, instance, seen);
        if (changes.isEmpty()) return Decision.unchanged(instance);
        return Decision.of(
                new Changes().addAll(changes),
                Reply.Effect.CHANGED,
                instance.withStatus(instance.status().seenAs(seen)));
    }

    private static boolean isWatched(Situation situation, Instance instance) {
        Cluster cluster = situation.fleet().clusterOf(instance);
        return cluster.status().health().state() == Health.State.READY
                && situation.outages().of(cluster, instance.spec().node()) == null;
    }
}
