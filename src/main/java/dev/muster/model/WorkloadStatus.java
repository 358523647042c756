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
 * @param stableVersion the last one on which every replica was ready; 0 when there was none
 * @param history the other versions, in the order in which they were last current
 * @param secretsRevision that of the current version
 * @param part set if it belongs to an application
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
        @Default("0") int stableVersion,
        List<Version> history,
        @Nullable RolloutStatus rollout,
        @Nullable Failure lastFailure,
        boolean deleting,
        @Nullable Long secretsRevision,
        @Nullable JobStatus job,
        @Nullable Membership part) {
    public static final WorkloadStatus NEW =
            new WorkloadStatus(0, 0, 0, 0, 0, null, "", 1, 0, List.of(), null, null, false, null, null, null);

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

    /** The status of a workload that has no instances yet. */
    public static WorkloadStatus placing(int replicas) {
        return new WorkloadStatus(
                replicas, 0, 0, 0, 0, WaitCode.PLACING, "", 1, 0, List.of(), null, null, false, null, null, null);
    }

    @Derived
    public WorkloadPhase phase() {
        if (deleting) return WorkloadPhase.DELETING;
        if (job != null && job.result() != null)
            return job.result() == JobStatus.Result.SUCCEEDED ? WorkloadPhase.SUCCEEDED : WorkloadPhase.FAILED;
        if (code == null) return WorkloadPhase.READY;
        return code.isProgress() ? WorkloadPhase.PROGRESSING : WorkloadPhase.DEGRADED;
    }

    public WorkloadStatus withVersions(Version current, List<Version> others) {
        return new WorkloadStatus(
                wanted,
                placed,
                running,
                ready,
                updated,
                code,
                reason,
                current.number(),
                stableVersion,
                others,
                rollout,
                lastFailure,
                deleting,
                current.secretsRevision(),
                job,
                part);
    }

    public WorkloadStatus withPart(@Nullable Membership value) {
        return new WorkloadStatus(
                wanted,
                placed,
                running,
                ready,
                updated,
                code,
                reason,
                version,
                stableVersion,
                history,
                rollout,
                lastFailure,
                deleting,
                secretsRevision,
                job,
                value);
    }

    public WorkloadStatus withJob(JobStatus value) {
        return new WorkloadStatus(
                wanted,
                placed,
                running,
                ready,
                updated,
                code,
                reason,
                version,
                stableVersion,
                history,
                rollout,
                lastFailure,
                deleting,
                secretsRevision,
                value,
                part);
    }

    public WorkloadStatus withRollout(@Nullable RolloutStatus value) {
        return new WorkloadStatus(
                wanted,
                placed,
                running,
                ready,
                updated,
                code,
                reason,
                version,
                stableVersion,
                history,
                value,
                lastFailure,
                deleting,
                secretsRevision,
                job,
                part);
    }

    public WorkloadStatus withFailure(@Nullable Failure failure) {
        return new WorkloadStatus(
                wanted,
                placed,
                running,
                ready,
                updated,
                code,
                reason,
                version,
                stableVersion,
                history,
                rollout,
                failure,
                deleting,
                secretsRevision,
                job,
                part);
    }

    public WorkloadStatus markedDeleting() {
        return new WorkloadStatus(
                wanted,
                placed,
                running,
                ready,
                updated,
                code,
                reason,
                version,
                stableVersion,
                history,
                null,
                lastFailure,
                true,
                secretsRevision,
                job,
                part);
    }
}
