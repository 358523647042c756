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
        var next = SCHEDULED.new Draft();
        next.phase = InstancePhase.HELD;
        next.reason = reason;
        next.borrowed = borrowed;
        return next.done();
    }

    @Derived
    public boolean ready() {
        return phase == InstancePhase.RUNNING && passing && !outOfContact;
    }

    /** This ends a halt. */
    public InstanceStatus moveTo(InstancePhase newPhase, String why) {
        var next = new Draft();
        next.phase = newPhase;
        next.reason = why;
        next.halt = null;
        return next.done();
    }

    public InstanceStatus withContact(boolean inContact) {
        var next = new Draft();
        next.outOfContact = !inContact;
        return next.done();
    }

    public InstanceStatus withMove(@Nullable Move value) {
        var next = new Draft();
        next.move = value;
        return next.done();
    }

    public InstanceStatus withHalt(@Nullable Halt value) {
        var next = new Draft();
        next.halt = value;
        return next.done();
    }

    public InstanceStatus markedReleased() {
        var next = new Draft();
        next.released = true;
        return next.done();
    }

    public InstanceStatus seenAs(Sighting seen) {
        var next = new Draft();
        next.phase = seen.phase();
        next.reason = seen.message();
        next.passing = seen.ready();
        next.endpoints = seen.endpoints();
        next.exitCode = seen.exitCode();
        next.restarts = seen.restarts();
        next.crashes = seen.crashes();
        return next.done();
    }

    public InstanceStatus finishedAs(Sighting seen, Instant now) {
        var next = SCHEDULED.seenAs(seen).new Draft();
        next.passing = false;
        next.endpoints = List.of();
        next.finished = true;
        next.finishedAt = now;
        return next.done();
    }

    public InstanceStatus withFinishedAt(@Nullable Instant time) {
        var next = new Draft();
        next.finishedAt = time;
        return next.done();
    }

    /** A copy whose fields can be set, so that a wither names only those that it changes. */
    private final class Draft {
        private InstancePhase phase = phase();
        private String reason = reason();
        private boolean passing = passing();
        private boolean outOfContact = outOfContact();
        private List<Endpoint> endpoints = endpoints();
        private @Nullable Integer exitCode = exitCode();
        private int restarts = restarts();
        private int crashes = crashes();
        private boolean released = released();
        private Resources borrowed = borrowed();
        private @Nullable Move move = move();
        private @Nullable Halt halt = halt();
        private boolean finished = finished();
        private @Nullable Instant finishedAt = finishedAt();

        InstanceStatus done() {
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
                    finishedAt);
        }
    }
}
