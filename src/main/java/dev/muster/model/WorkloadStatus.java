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
        var next = NEW.new Draft();
        next.wanted = replicas;
        next.code = WaitCode.PLACING;
        return next.done();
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
        var next = new Draft();
        next.version = current.number();
        next.history = others;
        next.secretsRevision = current.secretsRevision();
        return next.done();
    }

    public WorkloadStatus withPart(@Nullable Membership value) {
        var next = new Draft();
        next.part = value;
        return next.done();
    }

    public WorkloadStatus withJob(JobStatus value) {
        var next = new Draft();
        next.job = value;
        return next.done();
    }

    public WorkloadStatus withRollout(@Nullable RolloutStatus value) {
        var next = new Draft();
        next.rollout = value;
        return next.done();
    }

    public WorkloadStatus withFailure(@Nullable Failure failure) {
        var next = new Draft();
        next.lastFailure = failure;
        return next.done();
    }

    public WorkloadStatus markedDeleting() {
        var next = new Draft();
        next.rollout = null;
        next.deleting = true;
        return next.done();
    }

    /** A copy whose fields can be set, so that a wither names only those that it changes. */
    private final class Draft {
        private int wanted = wanted();
        private int placed = placed();
        private int running = running();
        private int ready = ready();
        private int updated = updated();
        private @Nullable WaitCode code = code();
        private String reason = reason();
        private int version = version();
        private int stableVersion = stableVersion();
        private List<Version> history = history();
        private @Nullable RolloutStatus rollout = rollout();
        private @Nullable Failure lastFailure = lastFailure();
        private boolean deleting = deleting();
        private @Nullable Long secretsRevision = secretsRevision();
        private @Nullable JobStatus job = job();
        private @Nullable Membership part = part();

        WorkloadStatus done() {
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
                    part);
        }
    }
}
