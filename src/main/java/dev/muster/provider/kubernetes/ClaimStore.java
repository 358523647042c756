package dev.muster.provider.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Assignment;
import dev.muster.model.Mount;
import dev.muster.model.Plot;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.objects.Claims;
import dev.muster.provider.kubernetes.objects.Manifests;
import dev.muster.provider.kubernetes.objects.Snapshot;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.util.List;

/** The calls that make and delete one installation's PersistentVolumeClaims. */
record ClaimStore(ApiServer api, Paths paths, Rights rights, Manifests manifests) {
    /** Makes those that are missing. Fails with a {@link Refusal} when one cannot be had. */
    Future<Void> provide(Assignment assignment) {
        Claims claims = Claims.of(manifests.installation(), assignment).orElse(null);
        if (claims == null) return Future.succeededFuture();
        return list(claims)
                .compose(kept -> InTurn.each(assignment.run().volumes(), mount -> provide(claims, mount, kept)))
                .onFailure(rights::doubtAfter)
                .recover(cause -> Future.failedFuture(Refusal.of("PersistentVolumeClaim", cause)));
    }

    /** Whether nothing is left. Kubernetes keeps a deleted claim for as long as a pod has it. */
    Future<Boolean> erase(Plot plot, Snapshot snapshot) {
        var claims = new Claims(manifests.installation(), plot.key());
        if (snapshot.isUsing(claims)) return Future.succeededFuture(false);
        return list(claims).compose(kept -> InTurn.each(kept, this::delete).map(kept.isEmpty()));
    }

    private Future<?> provide(Claims claims, Mount mount, List<JsonNode> kept) {
        String name = claims.nameOf(mount);
        JsonNode found = kept.stream()
                .filter(claim -> nameOf(claim).equals(name))
                .findFirst()
                .orElse(null);
        if (found != null)
            return isLeaving(found)
                    ? Future.failedFuture(new Refusal("Its PersistentVolumeClaim " + name + " is being deleted."))
                    : Future.succeededFuture();
        return api.create(paths.claims(), claims.manifest(mount, manifests.settings()))
                .<Void>mapEmpty()
                .recover(cause -> Declined.with(cause, Declined.CONFLICT)
                        ? requireOurs(claims, name)
                        : Future.failedFuture(cause));
    }

    private Future<Void> requireOurs(Claims claims, String name) {
        return list(claims)
                .compose(kept -> kept.stream().map(ClaimStore::nameOf).anyMatch(name::equals)
                        ? Future.succeededFuture()
                        : Future.failedFuture(new Refusal(
                                "A PersistentVolumeClaim that Muster did not create has the name " + name + ".")));
    }

    private Future<?> delete(JsonNode claim) {
        if (isLeaving(claim)) return Future.succeededFuture();
        return api.delete(
                paths.claims() + "/" + nameOf(claim),
                JsonObject.of(
                        "preconditions",
                        JsonObject.of("uid", claim.at("/metadata/uid").asText())));
    }

    private Future<List<JsonNode>> list(Claims claims) {
        return api.list(paths.claims(), claims.selector());
    }

    private static boolean isLeaving(JsonNode claim) {
        return claim.path("metadata").hasNonNull("deletionTimestamp");
    }

    private static String nameOf(JsonNode claim) {
        return claim.at("/metadata/name").asText();
    }
}
