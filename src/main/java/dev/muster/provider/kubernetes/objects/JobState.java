package dev.muster.provider.kubernetes.objects;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Stream;

/**
 * The Kubernetes Job of an instance that runs to completion. Each try is a pod of its own.
 *
 * @param held whether Muster has yet to let it start
 * @param begun whether it has, or has had, a pod
 * @param failed how many tries
 * @param finished whether Kubernetes will make no further pod
 */
public record JobState(
        String uid, boolean held, boolean begun, int retries, int failed, boolean succeeded, boolean finished) {
    public static JobState of(JsonNode job) {
        JsonNode status = job.path("status");
        return new JobState(
                job.at("/metadata/uid").asText(),
                job.at("/metadata/annotations").has(ReplicaSet.PREPARING),
                Stream.of("active", "terminating", "failed", "succeeded")
                                .anyMatch(count -> status.path(count).asInt() > 0)
                        || status.path("uncountedTerminatedPods").size() > 0,
                job.at("/spec/backoffLimit").asInt(),
                status.path("failed").asInt(),
                status.path("succeeded").asInt() > 0,
                Conditions.has(job, "Complete", "True") || Conditions.has(job, "Failed", "True"));
    }
}
