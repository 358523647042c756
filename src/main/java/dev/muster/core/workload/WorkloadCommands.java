package dev.muster.core.workload;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Phrases;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Autoscale;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.JobStatus;
import dev.muster.model.Metadata;
import dev.muster.model.Problem;
import dev.muster.model.Run;
import dev.muster.model.Spelling;
import dev.muster.model.Version;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Creates, changes, scales and deletes workloads. A change that asks for more must also pass {@link Admission}. */
public final class WorkloadCommands {
    private WorkloadCommands() {}

    public static Decision put(Situation situation, Workload wanted) {
        Workload current = situation.fleet().workload(wanted.key()).orElse(null);
        return MetricsKeys.following(
                situation,
                current,
                current == null
                        ? create(situation, wanted)
                        : change(situation, current, wanted.metadata(), keepingCount(current, wanted.spec())));
    }

    public static Decision scale(Situation situation, Workload current, int replicas) {
        int most = current.spec().per().mostReplicas();
        if (replicas > most)
            return Decision.refuse(Problem.invalid(
                    "replicas",
                    "must be from 0 to %d, was %d".formatted(most, replicas),
                    "Ask for fewer. They are counted for each "
                            + Spelling.of(current.spec().per()) + "."));
        Autoscale autoscale = current.spec().autoscale();
        if (autoscale != null && autoscale.clamp(replicas) != replicas)
            return Decision.refuse(Problem.invalid(
                    "replicas",
                    "must be from %d to %d, the workload's autoscale.min and max; was %d"
                            .formatted(autoscale.least(), autoscale.most(), replicas),
                    "Change those, or remove autoscale."));
        return change(situation, current, current.metadata(), current.spec().withReplicas(replicas));
    }

    /** A new version, so that its instances get their application's new key. */
    public static void rekey(Changes changes, Situation situation, Workload workload) {
        long revision = situation.fleet().revision() + 1;
        WorkloadStatus status = RolloutCommands.switched(
                        workload, workload.spec().run(), workload.spec().resources(), revision)
                .withPart(Objects.requireNonNull(workload.status().part()).withKeyRevision(revision));
        changes.save(
                workload.withStatus(status),
                EventType.WORKLOAD_CHANGED,
                "Now at version %d, because the key of its application changed.".formatted(status.version()));
    }

    /** By force, the name is free at once; the instances keep their records and their room until they have stopped. */
    public static Decision delete(Situation situation, Workload workload, boolean force) {
        Collection<Instance> instances = situation.fleet().instancesOf(workload);
        var changes = new Changes();
        if (force || instances.isEmpty()) {
            Lifecycle.stopAll(changes, situation, instances.stream(), "the workload was deleted");
            List<String> warnings = instances.isEmpty()
                    ? List.of()
                    : List.of(Spelling.count(instances.size(), "instance")
                            + " may still run until the clusters confirm the stop.");
            return Decision.of(remove(changes, situation, workload, "Deleted."), Reply.Effect.DELETED, null, warnings);
        }
        Workload deleting = workload.withStatus(workload.status().markedDeleting());
        if (!workload.status().deleting())
            changes.save(deleting, EventType.WORKLOAD_DELETING, "It is deleted once its instances have stopped.");
        return Decision.of(changes, Reply.Effect.DELETING, deleting);
    }

    /** The records of a job's finished instances go when their clusters have dropped the logs. */
    static Changes remove(Changes changes, Situation situation, Workload workload, String message) {
        situation.fleet().finishedOf(workload).stream()
                .filter(instance -> !instance.isDismissed())
                .forEach(instance -> Lifecycle.stop(changes, situation, instance, "the workload was deleted"));
        VolumeCommands.followDeletion(changes, situation, workload);
        return changes.remove(workload, EventType.WORKLOAD_DELETED, message);
    }

    public static Decision addReplica(Situation situation, Workload current) {
        if (current.isEverywhere())
            return Decision.conflict(
                    "Workload %s runs on each %s, so it cannot have one instance more."
                            .formatted(current.key(), Spelling.of(current.spec().per())),
                    "Scale it instead.");
        if (current.wanted() < WorkloadSpec.MAX_REPLICAS) return scale(situation, current, current.wanted() + 1);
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

    /** What a file says of replicas must not undo the autoscaler. */
    private static WorkloadSpec keepingCount(Workload current, WorkloadSpec asked) {
        return asked.autoscale() == null
                ? asked
                : asked.withReplicas(asked.autoscale().clamp(current.wanted()));
    }

    private static Decision create(Situation situation, Workload wanted) {
        Autoscale autoscale = wanted.spec().autoscale();
        int replicas = autoscale == null ? wanted.wanted() : autoscale.clamp(wanted.wanted());
        String namespace = wanted.metadata().namespace();
        Run run = wanted.spec().run();
        Optional<Problem> obstacle = Secrets.obstacle(situation.fleet(), namespace, run);
        if (obstacle.isPresent()) return Decision.refuse(obstacle.get());
        WorkloadStatus status = WorkloadStatus.placing(replicas)
                .withPart(wanted.status().part())
                .withVersions(
                        new Version(
                                1,
                                run,
                                wanted.spec().resources(),
                                Secrets.revisionFor(situation.fleet(), namespace, run)),
                        List.of());
        var workload = new Workload(
                wanted.metadata().created(situation.ids().next(), situation.now()),
                wanted.spec().withReplicas(replicas),
                run.isJob() ? status.withJob(JobStatus.begun(situation.now())) : status);
        return Decision.created(
                workload, EventType.WORKLOAD_CREATED, "Created with " + Spelling.count(replicas, "replica") + ".");
    }

    private static Decision change(Situation situation, Workload current, Metadata metadata, WorkloadSpec asked) {
        if (current.status().deleting()) return beingDeleted(current);
        if (asked.per() != current.spec().per()) return fixed(current, "spec.per", "cannot change");
        if (asked.run().isJob() != current.spec().run().isJob())
            return fixed(current, "spec.run.restart", "cannot change between always and the others");
        WorkloadSpec spec = asked.replicas() == null ? asked.withReplicas(current.wanted()) : asked;
        boolean specChanged = !spec.equals(current.spec());
        if (!specChanged && current.metadata().sameLabelsAndAnnotations(metadata)) return Decision.unchanged(current);
        boolean newVersion = !spec.run().equals(current.spec().run())
                || !spec.resources().equals(current.spec().resources());
        WorkloadStatus status = current.status();
        if (newVersion) {
            String namespace = current.metadata().namespace();
            Optional<Problem> obstacle = Secrets.obstacle(situation.fleet(), namespace, spec.run());
            if (obstacle.isPresent()) return Decision.refuse(obstacle.get());
            Long revision = Stream.of(
                            Secrets.revisionFor(situation.fleet(), namespace, spec.run()),
                            status.part() == null ? null : status.part().keyRevision())
                    .filter(Objects::nonNull)
                    .max(Comparator.naturalOrder())
                    .orElse(null);
            status = RolloutCommands.switched(current, spec.run(), spec.resources(), revision);
        }
        var changed = new Workload(
                current.metadata().changedTo(metadata, specChanged),
                spec,
                Completions.afterChange(current, spec, status, situation.now()));
        List<String> warnings =
                newVersion && status.job() != null && status.job().succeeded() > 0
                        ? List.of(
                                "The completions that have succeeded do not run again. To run them all, delete the workload first.")
                        : List.of();
        return Decision.of(
                new Changes().save(changed, EventType.WORKLOAD_CHANGED, describe(current, changed)),
                Reply.Effect.CHANGED,
                changed,
                warnings);
    }

    private static Decision fixed(Workload current, String field, String message) {
        return Decision.refuse(Problem.invalid(
                field,
                message,
                "Create a workload of another name, or run `muster delete workload %s` first."
                        .formatted(current.key().arguments())));
    }

    private static String describe(Workload before, Workload after) {
        var parts = new ArrayList<String>();
        if (after.status().version() != before.status().version())
            parts.add("Now at version " + after.status().version() + ".");
        if (after.wanted() != before.wanted())
            parts.add("Scaled from %d to %s.".formatted(before.wanted(), Spelling.count(after.wanted(), "replica")));
        if (parts.isEmpty()) parts.add(Phrases.change(!after.spec().equals(before.spec())));
        return String.join(" ", parts);
    }
}
