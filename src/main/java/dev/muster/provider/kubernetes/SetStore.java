package dev.muster.provider.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.client.Mirror;
import dev.muster.provider.kubernetes.objects.Manifests;
import dev.muster.provider.kubernetes.objects.Mark;
import dev.muster.provider.kubernetes.objects.Pod;
import dev.muster.provider.kubernetes.objects.ReplicaSet;
import dev.muster.provider.kubernetes.objects.Snapshot;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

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

    Future<Creation> createRunning(Assignment assignment, Snapshot snapshot) {
        return create(assignment.berth(), manifests.running(assignment, snapshot));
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

    /** The labels of those of these instances that have a pod at this moment. One that a node ended for good is only a record. */
    Future<Set<String>> withPods(List<String> uids) {
        var queries = new ArrayList<Future<JsonNode>>();
        for (int from = 0; from < uids.size(); from += UIDS_IN_A_QUERY) {
            String selector = Mark.selecting(
                    manifests.installation(), uids.subList(from, Math.min(uids.size(), from + UIDS_IN_A_QUERY)));
            queries.add(api.get(paths.pods() + "?labelSelector=" + ApiServer.encode(selector)));
        }
        return Future.all(queries)
                .map(answered -> queries.stream()
                        .flatMap(query -> query.result().required("items").valueStream())
                        .map(pod -> Pod.of(pod).ours())
                        .filter(Objects::nonNull)
                        .filter(pod -> pod.leaving() || !pod.finished())
                        .map(pod -> pod.mark().instance())
                        .collect(Collectors.toSet()));
    }

    /** Policies and quotas are asked before the name is, so after any refusal the set may yet exist. */
    private Future<Creation> create(Berth berth, JsonObject manifest) {
        return api.create(paths.sets(), manifest)
                .<Creation>map(created -> new Creation.Exists(copy.learn(created)))
                .recover(cause -> {
                    rights.doubtAfter(cause);
                    boolean definite = Declined.with(
                            cause,
                            Declined.CONFLICT,
                            Declined.BAD_REQUEST,
                            Declined.FORBIDDEN,
                            Declined.TOO_LARGE,
                            Declined.INVALID);
                    return definite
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
