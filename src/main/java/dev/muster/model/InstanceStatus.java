package dev.muster.model;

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
        @Default("{}") Resources borrowed) {
    public static final InstanceStatus SCHEDULED =
            new InstanceStatus(InstancePhase.SCHEDULED, "", false, false, List.of(), null, 0, 0, false, Resources.NONE);

    public InstanceStatus {
        endpoints = List.copyOf(endpoints);
    }

    public static InstanceStatus held(String reason, Resources borrowed) {
        return new InstanceStatus(InstancePhase.HELD, reason, false, false, List.of(), null, 0, 0, false, borrowed);
    }

    @Derived
    public boolean ready() {
        return phase == InstancePhase.RUNNING && passing && !outOfContact;
    }

    public InstanceStatus moveTo(InstancePhase newPhase, String why) {
        return new InstanceStatus(
                newPhase, why, passing, outOfContact, endpoints, exitCode, restarts, crashes, released, borrowed);
    }

    public InstanceStatus withContact(boolean inContact) {
        return new InstanceStatus(
                phase, reason, passing, !inContact, endpoints, exitCode, restarts, crashes, released, borrowed);
    }

    public InstanceStatus markedReleased() {
        return new InstanceStatus(
                phase, reason, passing, outOfContact, endpoints, exitCode, restarts, crashes, true, borrowed);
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
                borrowed);
    }
}
