package dev.muster.provider.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Spelling;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.objects.Node;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Takes a node out of its cluster, as {@code kubectl drain} and {@code kubectl delete node} would. It remembers nothing between calls. */
record Retirement(ApiServer api, Batch batch, String node) {
    private static final int MOST_NAMED = 3;

    /** Why one pod is still there. */
    private record Stay(String reason, boolean refused) {}

    /** Gives what it still waits for. A node that is not ready has no kubelet to end its pods, so they are not waited for. */
    Future<Optional<String>> advance() {
        return api.find(path()).compose(found -> {
            if (found.isEmpty()) return Future.succeededFuture(Optional.empty());
            if (!Node.of(found.get()).ready()) return delete();
            return cordon(found.get())
                    .compose(cordoned -> tenants())
                    .compose(pods -> pods.isEmpty() ? delete() : evict(pods));
        });
    }

    private Future<?> cordon(JsonNode found) {
        return found.at("/spec/unschedulable").asBoolean()
                ? Future.succeededFuture()
                : api.merge(path(), JsonObject.of("spec", JsonObject.of("unschedulable", true)));
    }

    private Future<List<JsonNode>> tenants() {
        return api.get(Paths.ALL_PODS + "?fieldSelector=" + ApiServer.encode("spec.nodeName=" + node))
                .map(list -> list.required("items")
                        .valueStream()
                        .filter(Retirement::mustLeave)
                        .toList());
    }

    private static boolean mustLeave(JsonNode pod) {
        boolean ofDaemonSet = pod.at("/metadata/ownerReferences")
                .valueStream()
                .anyMatch(owner -> owner.path("controller").asBoolean()
                        && owner.path("kind").asText().equals("DaemonSet"));
        boolean mirror = pod.at("/metadata/annotations").has("kubernetes.io/config.mirror");
        boolean ended =
                List.of("Succeeded", "Failed").contains(pod.at("/status/phase").asText());
        return !ofDaemonSet && !mirror && !ended;
    }

    /** Refusals are named first, since only they may need somebody to act. */
    private Future<Optional<String>> evict(List<JsonNode> pods) {
        return batch.of(pods, this::evictOne)
                .map(stays -> Optional.of("Waiting for %s to leave %s.%s"
                        .formatted(
                                Spelling.count(pods.size(), "pod"),
                                node,
                                stays.stream()
                                        .sorted(Comparator.comparing((Stay stay) -> !stay.refused())
                                                .thenComparing(Stay::reason))
                                        .limit(MOST_NAMED)
                                        .map(stay -> " " + stay.reason())
                                        .collect(Collectors.joining()))));
    }

    private Future<Stay> evictOne(JsonNode pod) {
        JsonNode metadata = pod.path("metadata");
        String namespace = metadata.path("namespace").asText();
        String name = metadata.path("name").asText();
        var stopping = new Stay("%s/%s is stopping.".formatted(namespace, name), false);
        if (metadata.has("deletionTimestamp")) return Future.succeededFuture(stopping);
        // A StatefulSet's next pod has the same name, and is on another node.
        JsonObject onlyThis = JsonObject.of(
                "preconditions", JsonObject.of("uid", metadata.path("uid").asText()));
        JsonObject eviction = JsonObject.of(
                "apiVersion",
                "policy/v1",
                "kind",
                "Eviction",
                "metadata",
                JsonObject.of("name", name),
                "deleteOptions",
                onlyThis);
        return api.create(new Paths(namespace).pods() + "/" + name + "/eviction", eviction)
                .map(stopping)
                .recover(cause -> {
                    if (Declined.with(cause, Declined.NOT_FOUND, Declined.CONFLICT))
                        return Future.succeededFuture(stopping);
                    return cause instanceof Declined declined
                            ? Future.succeededFuture(new Stay(
                                    "%s/%s stays: %s."
                                            .formatted(
                                                    namespace,
                                                    name,
                                                    declined.words().replaceFirst("\\.$", "")),
                                    true))
                            : Future.failedFuture(cause);
                });
    }

    private Future<Optional<String>> delete() {
        return api.delete(path(), JsonObject.of())
                .map(Optional.<String>empty())
                .recover(Declined.meaning(Optional.empty(), Declined.NOT_FOUND));
    }

    private String path() {
        return Paths.NODES + "/" + ApiServer.encode(node);
    }
}
