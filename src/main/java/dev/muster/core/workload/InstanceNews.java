package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Situation;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import dev.muster.model.Workload;
import java.util.List;

/** What a sighting of an instance changes. One that says nothing new changes nothing. */
public final class InstanceNews {
    private InstanceNews() {}

    public static List<Change> of(Situation situation, Instance instance, Sighting seen) {
        InstanceStatus before = instance.status();
        if (instance.isDormant() || (before.finished() && !instance.isDismissed())) return List.of();
        Workload workload =
                seen.phase().isFinal() ? situation.fleet().workloadOf(instance).orElse(null) : null;
        if (workload != null && Completions.areEndedBy(workload, instance, seen))
            return Completions.finish(situation, workload, instance, seen);
        if (seen.phase().isFinal() && before.halt() != null) return Halts.confirmed(situation, instance);
        if (seen.phase().isFinal()) return ended(situation, instance, seen);
        // What Muster decided stands: a late report must not bring back an instance that it stops or gave up on.
        if (!before.phase().isActive()) return List.of();
        InstanceStatus after = before.seenAs(seen);
        if (after.equals(before)) return List.of();
        return new Changes()
                .save(instance.withStatus(after), eventFor(before, after), describe(before, after))
                .list();
    }

    /** An end that nobody asked for is a failure, and its replacement is tried elsewhere. */
    private static List<Change> ended(Situation situation, Instance instance, Sighting seen) {
        var changes = new Changes();
        Instance ended = instance.withStatus(instance.status().seenAs(seen));
        boolean asked = !instance.status().phase().isActive();
        String message =
                (asked ? "Stopped." : "Ended by itself.") + (seen.message().isEmpty() ? "" : " " + seen.message());
        Lifecycle.end(
                changes,
                situation,
                ended,
                seen.phase() == InstancePhase.FAILED ? EventType.INSTANCE_FAILED : EventType.INSTANCE_STOPPED,
                message);
        situation
                .fleet()
                .workloadOf(instance)
                .filter(workload -> !asked
                        && (workload.isEverywhere()
                                || workload.status().version()
                                        == instance.spec().version()))
                .ifPresent(workload -> changes.save(Backoff.afterFailure(workload, ended, situation.now())));
        return changes.list();
    }

    private static EventType eventFor(InstanceStatus before, InstanceStatus after) {
        if (after.crashes() > before.crashes()) return EventType.INSTANCE_CRASHED;
        if (after.phase() == before.phase()) return EventType.INSTANCE_CHANGED;
        return switch (after.phase()) {
            case RUNNING -> EventType.INSTANCE_RUNNING;
            case STOPPING -> EventType.INSTANCE_STOPPING;
            default -> EventType.INSTANCE_STARTING;
        };
    }

    private static String describe(InstanceStatus before, InstanceStatus after) {
        String state = after.phase() == InstancePhase.RUNNING
                ? (after.passing() ? "Running and ready." : "Running, not ready.")
                : Spelling.of(after.phase()) + ".";
        return (after.crashes() > before.crashes() ? "Crashed." : state)
                + (after.reason().isEmpty() ? "" : " " + after.reason());
    }
}
