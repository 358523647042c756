package dev.muster.core.cluster;

import dev.muster.model.Health;
import dev.muster.model.Probe;
import java.util.Optional;

/**
 * Turns the polls of one cluster into the changes of health that are worth reporting.
 *
 * <p>It damps flapping. A first recovery counts at once. A cluster that fails again before it has been calm needs two
 * good polls in a row, and after that four.
 */
public final class HealthTracker {
    /** This many good polls in a row make a cluster's past failures forgotten. */
    public static final int CALM_POLLS = 24;

    private static final int MOST_GOOD_POLLS_NEEDED = 4;

    private final int misses;
    private Health.State state = Health.State.UNKNOWN;
    private String reason = "";
    private boolean reported;
    private int missedInRow;
    private int goodInRow;
    /** Zero for a cluster that has not failed lately. */
    private int goodNeeded;

    public record Change(Health.State state, String reason) {}

    /** Takes the number of misses in a row that make a cluster unreachable. */
    public HealthTracker(int misses) {
        this.misses = misses;
    }

    public Optional<Change> answered(Probe probe) {
        missedInRow = 0;
        if (probe instanceof Probe.Down down) return failed(Health.State.DOWN, down.reason());
        if (probe instanceof Probe.Starting starting) return failed(Health.State.STARTING, starting.reason());
        if (probe instanceof Probe.Unwatchable unwatchable)
            return failed(Health.State.UNWATCHABLE, unwatchable.reason());
        goodInRow = Math.min(goodInRow + 1, CALM_POLLS);
        if (goodInRow == CALM_POLLS) goodNeeded = 0;
        return state.isOut() && goodInRow < goodNeeded ? become(state, reason) : become(Health.State.READY, "");
    }

    public Optional<Change> missed(String cause) {
        goodInRow = 0;
        missedInRow = Math.min(missedInRow + 1, misses);
        // One outage is one report, however its errors vary.
        if (missedInRow < misses || (state == Health.State.UNREACHABLE && reported)) return Optional.empty();
        return failed(Health.State.UNREACHABLE, cause);
    }

    /** The next poll that says something is reported, though it be nothing new. Too few misses still say nothing. */
    public void forgetReported() {
        reported = false;
    }

    private Optional<Change> failed(Health.State newState, String newReason) {
        goodInRow = 0;
        if (state == Health.State.READY && newState.isOut()) {
            goodNeeded = Math.min(Math.max(1, goodNeeded * 2), MOST_GOOD_POLLS_NEEDED);
        }
        return become(newState, newReason);
    }

    private Optional<Change> become(Health.State newState, String newReason) {
        if (reported && newState == state && newReason.equals(reason)) return Optional.empty();
        state = newState;
        reason = newReason;
        reported = true;
        return Optional.of(new Change(state, reason));
    }
}
