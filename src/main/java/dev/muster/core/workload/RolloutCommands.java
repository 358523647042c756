package dev.muster.core.workload;

import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.model.EventType;
import dev.muster.model.Needs;
import dev.muster.model.RolloutStatus;
import dev.muster.model.Run;
import dev.muster.model.Version;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import dev.muster.model.WorkloadStatus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pauses, resumes and undoes rollouts. */
public final class RolloutCommands {
    private RolloutCommands() {}

    /** A pause may come before the change that it is to hold back. Resuming gives a stalled rollout a fresh deadline. */
    public static Decision setPaused(Workload workload, boolean paused) {
        if (workload.status().deleting()) return WorkloadCommands.beingDeleted(workload);
        WorkloadStatus status = workload.status();
        RolloutStatus rollout = Objects.requireNonNullElse(status.rollout(), RolloutStatus.begun(false));
        if (rollout.paused() == paused && !rollout.stalled()) return Decision.unchanged(workload);
        boolean nothingHeldBack = !paused && status.phase() == WorkloadPhase.READY;
        Workload changed = workload.withStatus(status.withRollout(nothingHeldBack ? null : rollout.withPaused(paused)));
        return Decision.changed(
                changed,
                paused ? EventType.ROLLOUT_PAUSED : EventType.ROLLOUT_RESUMED,
                paused ? "No more instances are updated." : "Instances are updated again.");
    }

    /** Without a number, it goes back to the version before the current one. */
    public static Decision undo(Situation situation, Workload workload, @Nullable Integer number) {
        if (workload.status().deleting()) return WorkloadCommands.beingDeleted(workload);
        List<Version> history = workload.status().history();
        if (number != null && number == workload.status().version()) return Decision.unchanged(workload);
        Optional<Version> target =
                number != null ? workload.version(number) : history.stream().reduce((earlier, later) -> later);
        if (target.isEmpty()) {
            return Decision.conflict(
                    "Workload %s has no %s on record."
                            .formatted(workload.key(), number == null ? "earlier version" : "version " + number),
                    "Run `muster rollout history %s` to see those that it has."
                            .formatted(workload.key().arguments()));
        }
        return Secrets.obstacle(
                        situation.fleet(),
                        workload.metadata().namespace(),
                        target.get().run())
                .map(Decision::refuse)
                .orElseGet(() -> returnTo(workload, target.get(), situation.now()));
    }

    static Decision returnTo(Workload workload, Version target, Instant now) {
        return Decision.changed(
                returned(workload, target, now),
                EventType.ROLLOUT_UNDONE,
                "Back from version %d to version %d."
                        .formatted(workload.status().version(), target.number()));
    }

    /** The status once the workload runs this. A version that it had before keeps its number, so its instances stay. */
    static WorkloadStatus switched(Workload workload, Run run, Needs resources, @Nullable Long secretsRevision) {
        WorkloadStatus status = workload.status();
        var history = new ArrayList<>(status.history());
        history.add(workload.currentVersion());
        int number = history.stream()
                .filter(version -> version.run().equals(run)
                        && version.resources().equals(resources)
                        && Objects.equals(version.secretsRevision(), secretsRevision))
                .map(Version::number)
                .findFirst()
                .orElseGet(
                        () -> history.stream().mapToInt(Version::number).max().orElseThrow() + 1);
        history.removeIf(version -> version.number() == number);
        return status.withVersions(new Version(number, run, resources, secretsRevision), history)
                .withFailure(null)
                .withRollout(RolloutStatus.begun(
                        status.rollout() != null && status.rollout().paused()));
    }

    /** The way back is in a hurry: it is not paused, and takes no waves. */
    private static Workload returned(Workload workload, Version target, Instant now) {
        var rollout = new RolloutStatus(
                false,
                false,
                workload.spec().rollout().waves().size(),
                null,
                0,
                null,
                workload.status().version());
        WorkloadStatus status = switched(workload, target.run(), target.resources(), target.secretsRevision())
                .withRollout(rollout);
        return new Workload(
                workload.metadata().changedTo(workload.metadata(), true),
                workload.spec().running(target),
                Completions.afterChange(workload, workload.spec(), status, now));
    }
}
