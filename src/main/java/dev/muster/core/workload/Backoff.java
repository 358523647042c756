package dev.muster.core.workload;

import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Slows down the search for another cluster when instance after instance fails. */
final class Backoff {
    private static final Duration FIRST_PAUSE = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration MEMORY = Duration.ofMinutes(15);
    private static final int REMEMBERED_CLUSTERS = 8;

    private Backoff() {}

    /** Failures within one pause are one round, however many replicas they hit. */
    static Workload afterFailure(Workload workload, Instance instance, Instant now) {
        WorkloadStatus.Failure last = recent(workload, now);
        var clusters = new ArrayList<>(last == null ? List.of() : last.clusters());
        clusters.remove(instance.spec().clusterUid());
        clusters.add(instance.spec().clusterUid());
        if (clusters.size() > REMEMBERED_CLUSTERS) clusters.remove(0);
        boolean sameRound = last != null
                && instance.metadata().createdAt() != null
                && instance.metadata().createdAt().isBefore(last.time());
        int count = last == null ? 1 : last.count() + (sameRound ? 0 : 1);
        Instant time = last != null && sameRound ? last.time() : now;
        return workload.withStatus(
                workload.status().withFailure(new WorkloadStatus.Failure(time, lastError(instance), count, clusters)));
    }

    static String lastError(Instance instance) {
        InstanceStatus status = instance.status();
        String cause = status.reason().isEmpty()
                ? (status.exitCode() == null ? "no cause was given" : "exit code " + status.exitCode())
                : status.reason();
        return "%s on %s: %s"
                .formatted(instance.metadata().name(), instance.spec().clusterKey(), cause);
    }

    /** When the pause ends, if one is running. The first failure has none. */
    static @Nullable Instant pausedUntil(Workload workload, Instant now) {
        WorkloadStatus.Failure last = recent(workload, now);
        if (last == null || last.count() < 2) return null;
        Duration pause = FIRST_PAUSE.multipliedBy(1L << Math.min(last.count() - 2, 16));
        Instant until = last.time().plus(pause.compareTo(LONGEST_PAUSE) < 0 ? pause : LONGEST_PAUSE);
        return until.isAfter(now) ? until : null;
    }

    static Set<String> avoided(Workload workload, Instant now) {
        WorkloadStatus.Failure last = recent(workload, now);
        return last == null ? Set.of() : Set.copyOf(last.clusters());
    }

    /** True of any cluster once more have failed than are remembered. */
    static boolean mayHaveFailedOn(Workload workload, Cluster cluster, Instant now) {
        Set<String> failed = avoided(workload, now);
        return failed.size() >= REMEMBERED_CLUSTERS || failed.contains(cluster.uid());
    }

    private static WorkloadStatus.@Nullable Failure recent(Workload workload, Instant now) {
        WorkloadStatus.Failure last = workload.status().lastFailure();
        return last != null && last.time().plus(MEMORY).isAfter(now) ? last : null;
    }
}
