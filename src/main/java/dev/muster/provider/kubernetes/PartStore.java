package dev.muster.provider.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.objects.JobState;
import dev.muster.provider.kubernetes.objects.Parts;
import dev.muster.provider.kubernetes.objects.Patches;
import dev.muster.provider.kubernetes.objects.ReplicaSet;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The calls that make and delete an instance's Secrets, Services and Job. A create fails with a {@link Refusal} when it is refused. */
record PartStore(ApiServer api, Paths paths, Rights rights) {
    /** The refusals that are in Kubernetes' own words. A webhook's might quote the Secret. */
    private static final Pattern HARMLESS = Pattern.compile(
            "secrets (\"[a-z0-9-]+\" )?is forbidden: (exceeded quota|User |unable to create new content).*");

    Future<Void> createSecrets(List<JsonObject> secrets) {
        return InTurn.each(
                secrets,
                secret -> create(paths.secrets(), secret)
                        .recover(cause -> Future.failedFuture(Refusal.of("Secret", discreet(cause)))));
    }

    Future<Void> createServices(List<JsonObject> services) {
        return InTurn.each(
                services,
                service -> create(paths.services(), service)
                        .recover(cause -> Future.failedFuture(Refusal.of("Service", cause))));
    }

    /** Gives its uid. */
    Future<String> createJob(Parts parts, JsonObject job) {
        return api.create(paths.jobs(), job)
                .onFailure(rights::doubtAfter)
                .recover(cause -> Declined.with(cause, Declined.CONFLICT)
                        ? api.get(paths.job(parts.name()))
                        : Future.failedFuture(Refusal.of("Job", cause)))
                .map(created -> JobState.of(created).uid());
    }

    /** Lets the Job of a launched instance start. One that has been let go or deleted meanwhile is left as it is. */
    Future<Void> releaseJob(ReplicaSet set) {
        if (set.jobUid() == null) return Future.succeededFuture();
        return unless(
                api.patch(paths.job(set.parts().name()), Patches.releasing(set.jobUid())),
                Declined.INVALID,
                Declined.NOT_FOUND);
    }

    /** The Job with which the instance was launched, as it is at this moment. */
    Future<Optional<JobState>> findJob(ReplicaSet set) {
        return api.find(paths.job(set.parts().name()))
                .map(found -> found.map(JobState::of).filter(job -> job.uid().equals(set.jobUid())));
    }

    /** Whether no pod can come of it any more. The Job outlasts its pods, and one that was never let go has none. */
    Future<Boolean> deleteJob(ReplicaSet set) {
        if (!set.parts().job()) return Future.succeededFuture(true);
        boolean neverRan = set.jobUid() == null;
        return api.delete(
                        paths.job(set.parts().name()),
                        JsonObject.of("propagationPolicy", neverRan ? "Background" : "Foreground"))
                .map(neverRan)
                .recover(cause -> Declined.with(cause, Declined.NOT_FOUND)
                                || (neverRan && Declined.with(cause, Declined.FORBIDDEN))
                        ? Future.succeededFuture(true)
                        : Future.failedFuture(cause));
    }

    /** What Muster may no longer delete holds up no stop: Kubernetes deletes it with the ReplicaSet. */
    Future<Void> deleteSecretsAndServices(Parts parts) {
        List<String> all = Stream.concat(
                        parts.secretNames().stream().map(name -> paths.secrets() + "/" + name),
                        parts.serviceNames().stream().map(name -> paths.services() + "/" + name))
                .toList();
        return InTurn.each(
                all, path -> unless(api.delete(path, new JsonObject()), Declined.NOT_FOUND, Declined.FORBIDDEN));
    }

    /** One that has the name already is from an earlier attempt. */
    private Future<Void> create(String collection, JsonObject object) {
        return unless(api.create(collection, object), Declined.CONFLICT).onFailure(rights::doubtAfter);
    }

    private static Future<Void> unless(Future<JsonNode> call, int... harmless) {
        return call.<Void>mapEmpty()
                .recover(cause ->
                        Declined.with(cause, harmless) ? Future.succeededFuture() : Future.failedFuture(cause));
    }

    private static Throwable discreet(Throwable cause) {
        if (!(cause instanceof Declined declined)
                || HARMLESS.matcher(declined.words()).matches()) return cause;
        return declined.saying("status %d, in words that may quote a value; see the cluster's admission policies"
                .formatted(declined.status()));
    }
}
