package dev.muster.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an instance.
 *
 * @param passing whether its readiness check passed when it was last seen
 * @param outOfContact whether its cluster or node is out, so that the rest may be stale
 * @param crashes starts in a row that ended in a crash
 * @param released whether an operator said that it no longer runs, and may be replaced without a confirmed stop
 * @param borrowed while it is held: the room that it will take over from the instance that it replaces
 * @param halt set while an operator has it stopped or restarted in its place
 * @param move set once it is to give way to an instance on another cluster
 * @param finished whether it ran to its end as part of a job, and is kept only for its exit code and logs
 * @param finishedAt when that became known
 */
public record InstanceStatus(
        @Default("Scheduled") InstancePhase phase,
        @Default("") String reason,
        boolean passing,
        boolean outOfContact,
        List<Endpoint> endpoints,
        @Nullable Integer exitCode,
        @Default("0") int restarts,
        @Default("0") int crashes,
        boolean released,
        @Default("{}") Resources borrowed,
        @Nullable Move move,
        @Nullable Halt halt,
        boolean finished,
        @Nullable Instant finishedAt) {
    public static final InstanceStatus SCHEDULED = new InstanceStatus(
            InstancePhase.SCHEDULED,
            "",
            false,
            false,
            List.of(),
            null,
            0,
            0,
            false,
            Resources.NONE,
            null,
            null,
            false,
            null);

    public static final InstanceStatus STOPPED = SCHEDULED
            .moveTo(InstancePhase.STOPPED, "Stopped on command; its place is kept.")
            .withHalt(Halt.STOP);

    /** Of a part of an application that may not start yet. */
    public static final InstanceStatus AWAITING_TURN = held("Waiting for its turn in the application.", Resources.NONE);

    public enum Halt {
        STOP,
        RESTART
    }

    /** With a target, the uid of the only cluster that will do. */
    public record Move(boolean failback, @Nullable String toClusterUid) {}

    public InstanceStatus {
        endpoints = List.copyOf(endpoints);
    }

    public static InstanceStatus held(String reason, Resources borrowed) {
        return new InstanceStatus(
                InstancePhase.HELD,
                reason,
                false,
                false,
                List.of(),
                null,
                0,
                0,
                false,
                borrowed,
                null,
                null,
                false,
                null);
    }

    @Derived
    public boolean ready() {
        return phase == InstancePhase.RUNNING && passing && !outOfContact;
    }

    /** This ends a halt. */
    public InstanceStatus moveTo(InstancePhase newPhase, String why) {
        return new InstanceStatus(
                newPhase,
                why,
                passing,
                outOfContact,
                endpoints,
                exitCode,
                restarts,
                crashes,
                released,
                borrowed,
                move,
                null,
                finished,
                finishedAt);
    }

    public InstanceStatus withContact(boolean inContact) {
        return new InstanceStatus(
                phase,
                reason,
                passing,
                !inContact,
                endpoints,
                exitCode,
                restarts,
                crashes,
                released,
                borrowed,
                move,
                halt,
                finished,
                finishedAt);
    }

    public InstanceStatus withMove(@Nullable Move value) {
        return new InstanceStatus(
                phase,
                reason,
                passing,
                outOfContact,
                endpoints,
                exitCode,
                restarts,
                crashes,
                released,
                borrowed,
                value,
                halt,
                finished,
                finishedAt);
    }

    public InstanceStatus withHalt(@Nullable Halt value) {
        return new InstanceStatus(
                phase,
                reason,
                passing,
                outOfContact,
                endpoints,
                exitCode,
                restarts,
                crashes,
                released,
                borrowed,
                move,
                value,
                finished,
                finishedAt);
    }

    public InstanceStatus markedReleased() {
        return new InstanceStatus(
                phase,
                reason,
                passing,
                outOfContact,
                endpoints,
                exitCode,
                restarts,
                crashes,
                true,
                borrowed,
                move,
                halt,
                finished,
                finishedAt);
    }

    public InstanceStatus seenAs(Sighting seen) {
        return new InstanceStatus(
                seen.phase(),
                seen.message(),
                seen.ready(),
                outOfContact,
                seen.endpoints(),
                seen.exitCode(),
                seen.restarts(),
                seen.crashes(),
                released,
                borrowed,
                move,
                halt,
                finished,
                finishedAt);
    }

    public InstanceStatus finishedAs(Sighting seen, Instant now) {
        return new InstanceStatus(
                seen.phase(),
                seen.message(),
                false,
                false,
                List.of(),
                seen.exitCode(),
                seen.restarts(),
                seen.crashes(),
                false,
                Resources.NONE,
                null,
                null,
                true,
                now);
    }

    public InstanceStatus withFinishedAt(@Nullable Instant time) {
        return new InstanceStatus(
                phase,
                reason,
                passing,
                outOfContact,
                endpoints,
                exitCode,
                restarts,
                crashes,
                released,
                borrowed,
                move,
                halt,
                finished,
                time);
    }
}
