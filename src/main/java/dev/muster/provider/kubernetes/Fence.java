package dev.muster.provider.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.objects.Manifests;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import org.jspecify.annotations.Nullable;

/** Keeps an installation's highest epoch in a Lease, so that a controller that was replaced is refused from whatever machine. */
record Fence(ApiServer api, Paths paths, String name, long epoch) {
    private static final String EPOCH = "muster.dev/epoch";

    /** Before a change. */
    Future<Void> raise() {
        return api.find(path())
                .compose(lease -> lease.isPresent()
                        ? pass(lease.get())
                        : api.create(paths.leases(), lease(null)).mapEmpty());
    }

    /** Before a look, which creates nothing. */
    Future<Void> check() {
        return api.find(path()).compose(lease -> lease.isPresent() ? pass(lease.get()) : Future.succeededFuture());
    }

    private Future<Void> pass(JsonNode lease) {
        JsonNode metadata = lease.path("metadata");
        long highest = metadata.path("annotations").path(EPOCH).asLong(-1);
        if (highest < 0)
            return Future.failedFuture(
                    "Lease %s in namespace %s is not Muster's. Delete it.".formatted(name, paths.namespace()));
        if (highest > epoch) {
            return Future.failedFuture(
                    "Epoch %d is over: lease %s in namespace %s has epoch %d of the same installation."
                            .formatted(epoch, name, paths.namespace(), highest));
        }
        if (highest == epoch) return Future.succeededFuture();
        return api.replace(path(), lease(metadata.path("resourceVersion").asText()))
                .mapEmpty();
    }

    private JsonObject lease(@Nullable String replacedVersion) {
        JsonObject metadata = Manifests.metadata(name).put("annotations", JsonObject.of(EPOCH, Long.toString(epoch)));
        return JsonObject.of("metadata", metadata.put("resourceVersion", replacedVersion));
    }

    private String path() {
        return paths.leases() + "/" + name;
    }
}
