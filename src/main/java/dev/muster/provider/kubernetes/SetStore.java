package dev.muster.provider.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.client.Mirror;
import dev.muster.provider.kubernetes.objects.InstancePod;
import dev.muster.provider.kubernetes.objects.JobResult;
import dev.muster.provider.kubernetes.objects.Manifests;
import dev.muster.provider.kubernetes.objects.Mark;
import dev.muster.provider.kubernetes.objects.Parts;
import dev.muster.provider.kubernetes.objects.Patches;
import dev.muster.provider.kubernetes.objects.ReplicaSet;
import dev.muster.provider.kubernetes.objects.Snapshot;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls that write one installation's ReplicaSets, and the one that looks for their pods past the copy. */
record SetStore(ApiServer api, Paths paths, Mirror<ReplicaSet> copy, Rights rights, Manifests manifests) {
    /** Keeps a URL short enough for any gateway. */
    private static final int UIDS_IN_A_QUERY = 50;

    /** What came of a create. */
    sealed interface Creation {
        /** It was made now, or earlier. */
        record Exists(ReplicaSet set) implements Creation {}

        /** The cluster will not have it, and does not have it. */
        record Refused(String reason) implements Creation {}
    }

    Future<Creation> createRunning(Assignment assignment, Parts parts, Snapshot snapshot) {
        return create(assignment.berth(), manifests.running(assignment, parts, snapshot));
    }

    Future<Creation> createStopped(Berth berth) {
        return create(berth, manifests.stopped(berth, Instant.now()));
    }

    Future<ReplicaSet> stop(ReplicaSet set) {
        if (set.isStopped()) return Future.succeededFuture(set);
        return api.merge(paths.set(set.name()), manifests.stopping(set, Instant.now()))
                .onFailure(rights::doubtAfter)
                .map(copy::learn);
    }

    /** Fails with a {@link Refusal} unless it is still being prepared. */
    Future<ReplicaSet> launch(ReplicaSet set, @Nullable String jobUid) {
        return api.patch(paths.set(set.name()), Patches.launching(set, jobUid))
                .onFailure(rights::doubtAfter)
                .map(copy::learn)
                .recover(cause -> Future.failedFuture(Refusal.of("ReplicaSet", cause)));
    }

    /** Stops it if it is still being prepared. Otherwise the answer is empty. */
    Future<Optional<ReplicaSet>> abandon(ReplicaSet set) {
        return api.patch(paths.set(set.name()), Patches.abandoning(set, Instant.now()))
                .map(stopped -> Optional.of(copy.learn(stopped)))
                .recover(Declined.meaning(Optional.empty(), Declined.INVALID));
    }

    Future<ReplicaSet> finish(ReplicaSet set, JobResult result) {
        return api.merge(paths.set(set.name()), Patches.finishing(set, result))
                .onFailure(rights::doubtAfter)
                .map(copy::learn);
    }

    Future<ReplicaSet> reread(ReplicaSet set) {
        return api.get(paths.set(set.name())).map(copy::learn);
    }

    /** The pods that these instances have at this moment, finished ones too. */
    Future<List<InstancePod>> podsOf(List<String> uids) {
        var queries = new ArrayList<Future<List<JsonNode>>>();
        for (int from = 0; from < uids.size(); from += UIDS_IN_A_QUERY) {
            List<String> some = uids.subList(from, Math.min(uids.size(), from + UIDS_IN_A_QUERY));
            queries.add(api.list(paths.pods(), Mark.selecting(manifests.installation(), some)));
        }
        return Future.all(queries)
                .map(answered -> queries.stream()
                        .flatMap(query -> InstancePod.among(query.result()).stream())
                        .toList());
    }

    /** Policies and quotas are asked before the name is, so after any refusal the set may yet exist. */
    private Future<Creation> create(Berth berth, JsonObject manifest) {
        return api.create(paths.sets(), manifest)
                .<Creation>map(created -> new Creation.Exists(copy.learn(created)))
                .recover(cause -> {
                    rights.doubtAfter(cause);
                    return Refusal.isDefinite(cause) || Declined.with(cause, Declined.CONFLICT)
                            ? rights.require().compose(granted -> find(berth, (Declined) cause))
                            : Future.failedFuture(cause);
                });
    }

    private Future<Creation> find(Berth berth, Declined refusal) {
        String name = manifests.nameOf(berth);
        return api.find(paths.set(name)).map(found -> {
            if (found.isEmpty() && refusal.status() == Declined.CONFLICT) throw refusal;
            if (found.isEmpty()) return new Creation.Refused("Kubernetes refuses its ReplicaSet: " + refusal.words());
            return manifests.owns(ReplicaSet.of(found.get()), berth)
                    ? new Creation.Exists(copy.learn(found.get()))
                    : new Creation.Refused("A ReplicaSet that Muster did not create has the name " + name + ".");
        });
    }
}
