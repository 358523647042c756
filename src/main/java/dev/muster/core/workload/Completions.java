package dev.muster.core.workload;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Review;
import dev.muster.core.fleet.Situation;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Job;
import dev.muster.model.JobStatus;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The decisions about a job: what an instance's end means, which indexes are left, and when it is over. */
final class Completions {
    private Completions() {}

    /** Whether this end of an instance settles a try, and is not a cluster's refusal or a stop. */
    static boolean areEndedBy(Workload workload, Instance instance, Sighting seen) {
        return workload.status().job() != null
                && (instance.phase().isActive() || instance.phase() == InstancePhase.LOST)
                && (seen.phase() == InstancePhase.SUCCEEDED || (seen.phase() == InstancePhase.FAILED && seen.hasRun()));
    }

    /** The record and the job's count change in one commit. A version that has been replaced uses up no try. */
    static List<Change> finish(Situation situation, Workload workload, Instance instance, Sighting seen) {
        JobStatus job = Objects.requireNonNull(workload.status().job());
        int index = instance.spec().index();
        boolean succeeded = seen.phase() == InstancePhase.SUCCEEDED;
        Run.Restart restart = workload.spec().run().restart();
        if (succeeded) job = job.withSuccess(index);
        else if (instance.spec().version() == workload.status().version())
            job = job.withFailure(
                    index,
                    restart == Run.Restart.NEVER ? workload.spec().jobTerms().retriesWith(restart) : 0);
        Instance finished = instance.withStatus(instance.status().finishedAs(seen, situation.now()));
        var changes = new Changes()
                .save(
                        finished,
                        succeeded ? EventType.INSTANCE_SUCCEEDED : EventType.INSTANCE_FAILED,
                        ((succeeded ? "Succeeded. " : "Failed. ") + seen.message()).strip());
        Lifecycle.passRoomOn(changes, situation, instance);
        Workload counted = workload.withStatus(workload.status().withJob(job));
        if (!succeeded)
            counted = counted.withStatus(counted.status()
                    .withFailure(
                            new WorkloadStatus.Failure(situation.now(), Backoff.lastError(finished), 1, List.of())));
        return changes.save(counted).list();
    }

    /** The indexes that have an instance and need none. A lower parallelism stops nothing. */
    static Set<Integer> surplus(Roster roster, JobStatus job) {
        BitSet over = job.over();
        int completions = job.deadlineExceeded() ? 0 : roster.workload().wanted();
        return roster.situation()
                .fleet()
                .replicasOf(roster.workload())
                .indexes()
                .filter(index -> index >= completions || over.get(index))
                .boxed()
                .collect(Collectors.toSet());
    }

    static Review deadline(Roster roster) {
        Workload workload = roster.workload();
        JobStatus job = workload.status().job();
        Duration deadline = workload.spec().jobTerms().deadline();
        if (job == null || deadline == null || workload.atOnce() == 0) return Review.NOTHING;
        Instant due = job.startedAt().plus(deadline);
        if (due.isAfter(roster.situation().now())) return Review.againAt(due);
        return Review.of(
                new Changes().save(workload.withStatus(workload.status().withJob(job.pastDeadline()))));
    }

    /** Absent while something is left to run, or still running. */
    static JobStatus.@Nullable Result result(Roster roster, JobStatus job) {
        if (roster.workload().atOnce() > 0 || roster.placed() > 0) return null;
        return job.deadlineExceeded() || job.failedBelow(roster.workload().wanted()) > 0
                ? JobStatus.Result.FAILED
                : JobStatus.Result.SUCCEEDED;
    }

    /** Absent once it has succeeded. */
    static @Nullable Wait state(Roster roster, JobStatus job) {
        Workload workload = roster.workload();
        int failed = job.failedBelow(workload.wanted());
        String count = "%d of %s succeeded%s."
                .formatted(
                        job.over().get(0, workload.wanted()).cardinality() - failed,
                        Spelling.count(workload.wanted(), "completion"),
                        failed == 0 ? "" : ", and " + failed + " failed");
        JobStatus.Result result = result(roster, job);
        if (result == null) return new Wait(WaitCode.RUNNING, "So far, " + count);
        if (result == JobStatus.Result.SUCCEEDED) return null;
        if (job.deadlineExceeded())
            return new Wait(
                    WaitCode.DEADLINE_EXCEEDED,
                    "Its deadline has passed. " + count + " To run the rest, change job.deadline.");
        WorkloadStatus.Failure last = workload.status().lastFailure();
        return new Wait(
                WaitCode.COMPLETIONS_FAILED,
                "%s%s See `muster logs %s`. Those that failed run again when run or job.retries is changed."
                        .formatted(
                                count,
                                last == null ? "" : " The last error is from " + Obstacles.sentence(last.message()),
                                workload.key().arguments()));
    }

    /** The job's status after a user's change. What has succeeded never runs again. */
    static WorkloadStatus afterChange(Workload before, WorkloadSpec spec, WorkloadStatus status, Instant now) {
        JobStatus job = status.job();
        if (job == null) return status;
        Job was = before.spec().jobTerms();
        Job is = spec.jobTerms();
        boolean anotherChance = status.version() != before.status().version()
                || !Objects.equals(was.retries(), is.retries())
                || !Objects.equals(was.deadline(), is.deadline());
        boolean reopened = job.result() == JobStatus.Result.SUCCEEDED
                && Objects.requireNonNullElse(spec.replicas(), 0) > before.wanted();
        // The result stands until the next look, so that a job that is still over is not announced twice.
        return anotherChance || reopened ? status.withJob(job.forgiven(now).withResult(job.result())) : status;
    }
}
