package dev.muster.core.workload;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stops, starts and restarts one instance at an operator's word. A cluster never runs a uid again that it has stopped, so
 * the instance comes back under its name with a new one, in the same place.
 */
public final class Halts {
    private Halts() {}

    /** With no halt, starts it. */
    public static Decision set(Situation situation, Instance instance, InstanceStatus.@Nullable Halt halt) {
        InstanceStatus status = instance.status();
        if (!instance.isPresent() || (status.phase() == InstancePhase.HELD && status.halt() == null)) {
            return Decision.conflict(
                    "Instance %s is %s, so it cannot be stopped or started."
                            .formatted(instance.key(), Spelling.of(status.phase())),
                    "Run `muster get instances` to find the one that takes its place.");
        }
        if (halt != null && status.phase().isActive() && status.outOfContact()) {
            return Decision.conflict(
                    "Instance %s is out of contact, so a stop could not be confirmed.".formatted(instance.key()),
                    "Try again when cluster %s is Ready."
                            .formatted(instance.spec().clusterKey()));
        }
        Optional<Problem> barred = halt == InstanceStatus.Halt.STOP
                ? Optional.empty()
                : Trespass.obstacle(
                        situation.fleet(), instance, situation.fleet().clusterOf(instance));
        if (barred.isPresent()) return Decision.refuse(barred.get());
        InstanceStatus after = switch (status.phase()) {
            case STOPPED ->
                halt == InstanceStatus.Halt.STOP
                        ? status
                        : mustWait(situation, instance) ? InstanceStatus.AWAITING_TURN : InstanceStatus.SCHEDULED;
            case HELD -> status.withHalt(halt == InstanceStatus.Halt.STOP ? halt : null);
            case STOPPING -> stopping(status, halt == null ? InstanceStatus.Halt.RESTART : halt);
            default -> halt == null ? status : stopping(status, halt);
        };
        if (after.equals(status)) return Decision.unchanged(instance);
        Instance changed = instance.withStatus(after);
        var changes = after.phase() == InstancePhase.STOPPING
                ? new Changes().save(changed, EventType.INSTANCE_STOPPING, after.reason())
                : new Changes()
                        .save(
                                changed,
                                after.phase() == InstancePhase.HELD
                                        ? EventType.INSTANCE_HELD
                                        : EventType.INSTANCE_SCHEDULED,
                                after.halt() == null ? "It is to start again." : "It is to stay stopped.");
        return Decision.of(changes, Reply.Effect.CHANGED, changed);
    }

    /** Its application stops it, and keeps its place. */
    static void suspend(Changes changes, Instance instance) {
        String why = "Stopping: its application starts it again in its turn.";
        changes.save(
                instance.withStatus(instance.status()
                        .moveTo(InstancePhase.STOPPING, why)
                        .withContact(true)
                        .withHalt(InstanceStatus.Halt.RESTART)),
                EventType.INSTANCE_STOPPING,
                why);
    }

    /** Its stop is confirmed. */
    static List<Change> confirmed(Situation situation, Instance instance) {
        boolean restarts = instance.status().halt() == InstanceStatus.Halt.RESTART;
        // One that is held where it may no longer be is dropped, and placed afresh.
        boolean held = restarts
                && (mustWait(situation, instance)
                        || Trespass.isOn(
                                situation.fleet(), instance, situation.fleet().clusterOf(instance)));
        var again = new Instance(
                instance.metadata().created(situation.ids().next(), situation.now()),
                instance.spec(),
                held ? InstanceStatus.AWAITING_TURN : restarts ? InstanceStatus.SCHEDULED : InstanceStatus.STOPPED);
        var changes = new Changes()
                .remove(
                        instance.withStatus(instance.status().moveTo(InstancePhase.STOPPED, "")),
                        EventType.INSTANCE_STOPPED,
                        "Stopped in its place.");
        if (held)
            return changes.save(again, EventType.INSTANCE_HELD, again.status().reason())
                    .list();
        return changes.save(
                        again,
                        restarts ? EventType.INSTANCE_SCHEDULED : EventType.INSTANCE_CHANGED,
                        restarts ? "It starts again in its place." : InstanceStatus.STOPPED.reason())
                .list();
    }

    private static boolean mustWait(Situation situation, Instance instance) {
        return situation
                .fleet()
                .workloadOf(instance)
                .filter(workload -> !workload.gate().letsStart())
                .isPresent();
    }

    private static InstanceStatus stopping(InstanceStatus status, InstanceStatus.Halt halt) {
        return status.moveTo(
                        InstancePhase.STOPPING,
                        halt == InstanceStatus.Halt.STOP ? "Stopping on command." : "Restarting on command.")
                .withHalt(halt);
    }
}
