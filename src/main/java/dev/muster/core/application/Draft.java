package dev.muster.core.application;

import dev.muster.model.ApplicationStatus;
import dev.muster.model.PartPhase;
import java.time.Instant;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One monitor's stored state, while a look at its application changes it. */
final class Draft {
    final String id;
    final ApplicationStatus.PartKind kind;
    final String alias;
    final ApplicationStatus.@Nullable Part before;
    private final @Nullable String parent;

    List<String> after = List.of();
    PartPhase phase;
    String reason = "";

    @Nullable
    String workload;

    @Nullable
    Integer activeWith;

    @Nullable
    Integer demand;

    boolean leaving;

    /** Whether this look found it inactive, and the last one did not. */
    boolean turnedInactive;

    Draft(
            String id,
            ApplicationStatus.PartKind kind,
            String alias,
            @Nullable String parent,
            ApplicationStatus.@Nullable Part stored) {
        this.id = id;
        this.kind = kind;
        this.alias = alias;
        this.parent = parent;
        before = stored;
        phase = before == null ? PartPhase.WAITING : before.phase();
        activeWith = before == null ? null : before.activeWith();
        demand = before == null ? null : before.demand();
        leaving = before != null && before.leaving() && kind == ApplicationStatus.PartKind.GROUP_INSTANCE;
    }

    /** What it must keep so as not to have failed. A minimum that was raised is growth, and no failure. */
    int floor(int min) {
        return activeWith == null ? min : Math.min(activeWith, min);
    }

    /**
     * Takes what its children say, and returns whether it has just failed, so that its parent must act.
     *
     * @param shaken whether it has less than its floor
     * @param failed whether that is certain
     */
    boolean observe(int min, boolean active, boolean shaken, BooleanSupplier failed) {
        if (!isUnderWay()) return false;
        if (active) {
            phase = PartPhase.ACTIVE;
            activeWith = min;
            return false;
        }
        boolean armed = activeWith != null;
        phase = phase == PartPhase.INACTIVE || (armed && shaken) ? PartPhase.INACTIVE : PartPhase.STARTING;
        turnedInactive = phase == PartPhase.INACTIVE && (before == null || before.phase() != phase);
        if (!armed || !shaken || !failed.getAsBoolean()) return false;
        activeWith = null;
        return true;
    }

    void terminate() {
        if (phase != PartPhase.TERMINATED) phase = PartPhase.TERMINATING;
        activeWith = null;
    }

    /** Call it after its children have been told. */
    void follow(Directive directive, BooleanSupplier quiet) {
        if (directive.stops()) {
            terminate();
            if (quiet.getAsBoolean()) phase = PartPhase.TERMINATED;
        } else if (directive.gate().letsStart()) {
            if (phase == PartPhase.WAITING || phase == PartPhase.TERMINATED) phase = PartPhase.STARTING;
        } else if (phase == PartPhase.STARTING && activeWith == null) {
            phase = PartPhase.WAITING;
        }
    }

    boolean isActive() {
        return phase == PartPhase.ACTIVE;
    }

    /** Whether it has been let start, and not been told to stop. */
    boolean isUnderWay() {
        return phase == PartPhase.STARTING || phase == PartPhase.ACTIVE || phase == PartPhase.INACTIVE;
    }

    Instant since(Instant now) {
        return before != null && before.phase() == phase ? before.since() : now;
    }

    ApplicationStatus.Part done(Instant now) {
        return new ApplicationStatus.Part(
                id, kind, alias, parent, after, phase, reason, workload, since(now), activeWith, demand, leaving);
    }
}
