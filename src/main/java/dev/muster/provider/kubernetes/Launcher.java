package dev.muster.provider.kubernetes;

import dev.muster.model.Assignment;
import dev.muster.provider.kubernetes.objects.JobResult;
import dev.muster.provider.kubernetes.objects.JobState;
import dev.muster.provider.kubernetes.objects.PartManifests;
import dev.muster.provider.kubernetes.objects.ReplicaSet;
import dev.muster.provider.kubernetes.objects.Snapshot;
import io.vertx.core.Future;
import java.util.List;

/**
 * Takes an instance from its ReplicaSet to its pod, and a job on to its result.
 *
 * <p>An instance that needs other objects begins as a ReplicaSet without replicas, which can own them. Nothing runs until all are
 * there and one patch launches it. Each step can be repeated, and a listing leaves the instance out until then, so a start that
 * breaks off is asked for again.
 */
record Launcher(SetStore sets, PartStore parts, ClaimStore claims, Snapshot snapshot) {
    /** Fails with a {@link Refusal} when a step is refused, as the last is once the instance has been stopped or launched. */
    Future<ReplicaSet> launch(Assignment assignment, ReplicaSet set) {
        var manifests = new PartManifests(sets.manifests(), assignment, set);
        return claims.provide(assignment)
                .compose(claimed -> parts.createSecrets(manifests.secrets()))
                .compose(made -> parts.createServices(manifests.services()))
                .compose(made -> set.parts().job()
                        ? parts.createJob(set.parts(), manifests.job(snapshot)).compose(uid -> sets.launch(set, uid))
                        : sets.launch(set, null))
                .compose(launched -> parts.releaseJob(launched).map(launched));
    }

    /** Whether it is a job for which {@link #settle} has something to do. */
    boolean isUnsettled(ReplicaSet set) {
        return set.jobUid() != null
                && set.result() == null
                && !set.isStopped()
                && snapshot.seesJobs()
                && snapshot.jobOf(set).map(job -> job.held() || job.finished()).orElse(true);
    }

    /** Notes how a job ended, or lets one go whose start broke off at the last step. A result is final, so no copy is trusted for it. */
    Future<ReplicaSet> settle(ReplicaSet set) {
        if (!isUnsettled(set)) return Future.succeededFuture(set);
        return parts.findJob(set).compose(found -> {
            JobState job = found.orElse(null);
            if (job != null && job.held()) return parts.releaseJob(set).map(set);
            if (job != null && !job.finished()) return Future.succeededFuture(set);
            return sets.podsOf(List.of(set.berth().uid()))
                    .compose(pods -> JobResult.of(job, pods)
                            .map(result -> parts.deleteSecretsAndServices(set.parts())
                                    .compose(freed -> sets.finish(set, result)))
                            .orElseGet(() -> Future.succeededFuture(set)));
        });
    }
}
