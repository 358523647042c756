package dev.muster.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A rollout that is under way, or paused.
 *
 * @param wave the position in {@code rollout.waves} of the one that is open; past the last, all clusters are
 * @param readyUpdated the most replicas that have been ready on the new version
 * @param waitingSince from when the deadline counts; absent while every instance of the new version is ready
 * @param rolledBackFrom the version that was given up, when this is a way back
 */
public record RolloutStatus(
        boolean paused,
        boolean stalled,
        @Default("0") int wave,
        @Nullable Instant soakingUntil,
        @Default("0") int readyUpdated,
        @Nullable Instant waitingSince,
        @Nullable Integer rolledBackFrom) {
    public static RolloutStatus begun(boolean paused) {
        return new RolloutStatus(paused, false, 0, null, 0, null, null);
    }

    public RolloutStatus withPaused(boolean value) {
        return new RolloutStatus(value, false, wave, null, readyUpdated, null, rolledBackFrom);
    }
}
