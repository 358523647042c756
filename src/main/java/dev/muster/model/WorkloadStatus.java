package dev.muster.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a workload is. Each count is of replicas, so a replacement that runs beside its original counts once, and an
 * instance that is out of contact counts as placed only.
 *
 * @param updated replicas that run the current version
 * @param code why it is not all as wanted, as a stable word; {@code reason} has the values and the remedy
 * @param history earlier versions, oldest first
 */
public record WorkloadStatus(
        @Default("0") int wanted,
        @Default("0") int placed,
        @Default("0") int running,
        @Default("0") int ready,
        @Default("0") int updated,
        @Nullable WaitCode code,
        @Default("") String reason,
        @Default("1") int version,
        List<Version> history,
        @Nullable Failure lastFailure,
        boolean deleting) {
    public static final WorkloadStatus NEW = new WorkloadStatus(0, 0, 0, 0, 0, null, "", 1, List.of(), null, false);

    /**
     * The latest instance that was given up on.
     *
     * @param count how many were, in a row
     * @param clusters the uids of the last few clusters where that happened
     */
    public record Failure(Instant time, String message, int count, List<String> clusters) {
        public Failure {
            clusters = List.copyOf(clusters);
        }
    }

    public WorkloadStatus {
        history = List.copyOf(history);
    }

    @Derived
    public WorkloadPhase phase() {
        if (deleting) return WorkloadPhase.DELETING;
        if (code == null) return WorkloadPhase.READY;
        return code.isProgress() ? WorkloadPhase.PROGRESSING : WorkloadPhase.DEGRADED;
    }

    /** The status of a workload that has no instances yet. */
    public static WorkloadStatus placing(int replicas) {
        return new WorkloadStatus(replicas, 0, 0, 0, 0, WaitCode.PLACING, "", 1, List.of(), null, false);
    }

    public WorkloadStatus withVersions(int current, List<Version> earlier) {
        return new WorkloadStatus(
                wanted, placed, running, ready, updated, code, reason, current, earlier, lastFailure, deleting);
    }

    public WorkloadStatus withFailure(@Nullable Failure failure) {
        return new WorkloadStatus(
                wanted, placed, running, ready, updated, code, reason, version, history, failure, deleting);
    }

    public WorkloadStatus markedDeleting() {
        return new WorkloadStatus(
                wanted, placed, running, ready, updated, code, reason, version, history, lastFailure, true);
    }
}
