package dev.muster.core.workload;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Metadata;
import dev.muster.model.Spelling;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Creates, changes, scales and deletes workloads. A change that asks for more must also pass {@link Admission}. */
public final class WorkloadCommands {
    private WorkloadCommands() {}

    public static Decision put(Situation situation, Workload wanted) {
        return situation
                .fleet()
                .workload(wanted.key())
                .map(current -> change(current, wanted.metadata(), wanted.spec()))
                .orElseGet(() -> create(situation, wanted));
    }

    public static Decision scale(Workload current, int replicas) {
        return change(current, current.metadata(), current.spec().withReplicas(replicas));
    }

    /** By force, the name is free at once; the instances keep their records and their room until they have stopped. */
    public static Decision delete(Situation situation, Workload workload, boolean force) {
        Collection<Instance> instances = situation.fleet().instancesOf(workload);
        var changes = new Changes();
        if (force || instances.isEmpty()) {
            instances.stream()
                    .filter(instance -> !instance.isDismissed())
                    .sorted(Lifecycle.HELD_LAST)
                    .forEach(instance -> Lifecycle.stop(changes, situation, instance, "the workload was deleted"));
            List<String> warnings = instances.isEmpty()
                    ? List.of()
                    : List.of(Spelling.count(instances.size(), "instance")
                            + " may still run until the clusters confirm the stop.");
            return Decision.of(
                    changes.remove(workload, EventType.WORKLOAD_DELETED, "Deleted."),
                    Reply.Effect.DELETED,
                    null,
                    warnings);
        }
        Workload deleting = workload.withStatus(workload.status().markedDeleting());
        if (!workload.status().deleting())
            changes.save(deleting, EventType.WORKLOAD_DELETING, "It is deleted once its instances have stopped.");
        return Decision.of(changes, Reply.Effect.DELETING, deleting);
    }

    public static Decision addReplica(Workload current) {
        if (current.wanted() < WorkloadSpec.MAX_REPLICAS) return scale(current, current.wanted() + 1);
        return Decision.conflict(
                "Workload %s has %d replicas, the most there can be.".formatted(current.key(), current.wanted()),
                "Create another workload.");
    }

    static Decision beingDeleted(Workload workload) {
        return Decision.conflict(
                "Workload %s is being deleted. %s"
                        .formatted(workload.key(), workload.status().reason()),
                "Wait until it is gone, or delete it with --force; then create it again.");
    }

    private static Decision create(Situation situation, Workload wanted) {
        int replicas = wanted.wanted();
        var workload = new Workload(
                wanted.metadata().created(situation.ids().next(), situation.now()),
                wanted.spec().withReplicas(replicas),
                WorkloadStatus.placing(replicas));
        return Decision.of(
                new Changes()
                        .save(
                                workload,
                                EventType.WORKLOAD_CREATED,
                                "Created with " + Spelling.count(replicas, "replica") + "."),
                Reply.Effect.CREATED,
                workload);
    }

    private static Decision change(Workload current, Metadata metadata, WorkloadSpec asked) {
        if (current.status().deleting()) return beingDeleted(current);
        WorkloadSpec spec = asked.replicas() == null ? asked.withReplicas(current.wanted()) : asked;
        boolean specChanged = !spec.equals(current.spec());
        if (!specChanged && current.metadata().sameLabelsAndAnnotations(metadata)) return Decision.unchanged(current);
        boolean newVersion = !spec.run().equals(current.spec().run())
                || !spec.resources().equals(current.spec().resources());
        WorkloadStatus status =
                newVersion ? RolloutCommands.switched(current, spec.run(), spec.resources()) : current.status();
        var changed = new Workload(current.metadata().changedTo(metadata, specChanged), spec, status);
        return Decision.of(
                new Changes().save(changed, EventType.WORKLOAD_CHANGED, describe(current, changed)),
                Reply.Effect.CHANGED,
                changed);
    }

    private static String describe(Workload before, Workload after) {
        var parts = new ArrayList<String>();
        if (after.status().version() != before.status().version())
            parts.add("Now at version " + after.status().version() + ".");
        if (after.wanted() != before.wanted())
            parts.add("Scaled from %d to %s.".formatted(before.wanted(), Spelling.count(after.wanted(), "replica")));
        if (parts.isEmpty())
            parts.add(after.spec().equals(before.spec()) ? "Its labels or annotations changed." : "Its spec changed.");
        return String.join(" ", parts);
    }
}
