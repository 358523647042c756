package dev.muster.provider.kubernetes;

import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.client.Unusable;
import dev.muster.provider.kubernetes.objects.Manifests;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether Muster may write what it must, and makes its namespace where that is missing. A poll only reads, so without
 * this a cluster would be Ready that can start nothing.
 */
final class Rights {
    static final String REMEDY = "Give it the role that docs/kubernetes.md prints.";

    private record Right(String verb, String group, String resource) {}

    private static final List<Right> NEEDED = List.of(
            new Right("get", "apps", "replicasets"),
            new Right("create", "apps", "replicasets"),
            new Right("patch", "apps", "replicasets"),
            new Right("delete", "apps", "replicasets"),
            new Right("get", "coordination.k8s.io", "leases"),
            new Right("create", "coordination.k8s.io", "leases"),
            new Right("update", "coordination.k8s.io", "leases"));

    private final ApiServer api;
    private final Paths paths;
    private @Nullable Future<Void> review;
    private int reviewedLogin;

    Rights(ApiServer api, Paths paths) {
        this.api = api;
        this.paths = paths;
    }

    /** Asks once for each login, and again after a doubt. Fails with {@link Unusable} when one is missing. */
    Future<Void> require() {
        if (review == null || review.failed() || reviewedLogin != api.logins()) {
            reviewedLogin = api.logins();
            review = missing()
                    .compose(missing -> missing.isEmpty()
                            ? makeNamespace()
                            : Future.failedFuture(new Unusable("Its credentials may not %s in namespace %s (403). %s"
                                    .formatted(String.join(", ", missing), paths.namespace(), REMEDY))));
        }
        return review;
    }

    /** A failed write may mean that the role or the namespace has been taken away. */
    void doubtAfter(Throwable cause) {
        if (Declined.with(cause, Declined.FORBIDDEN, Declined.NOT_FOUND) && review != null && review.isComplete())
            review = null;
    }

    /** One after another, since each at once would need a connection of its own. */
    private Future<List<String>> missing() {
        var missing = new ArrayList<String>();
        Future<Void> asked = Future.succeededFuture();
        for (Right right : NEEDED) {
            asked = asked.compose(earlier -> has(right))
                    .onSuccess(allowed -> {
                        if (!allowed) missing.add(right.verb() + " " + right.resource());
                    })
                    .mapEmpty();
        }
        return asked.map(missing);
    }

    private Future<Boolean> has(Right right) {
        JsonObject asked = JsonObject.of(
                "namespace",
                paths.namespace(),
                "verb",
                right.verb(),
                "group",
                right.group(),
                "resource",
                right.resource());
        return api.create(Paths.ACCESS_REVIEWS, JsonObject.of("spec", JsonObject.of("resourceAttributes", asked)))
                .map(answer -> answer.at("/status/allowed").asBoolean());
    }

    /** Credentials that may not look at the namespace have their rights from a role inside it, so it exists. */
    private Future<Void> makeNamespace() {
        return api.get(Paths.NAMESPACES + "/" + paths.namespace())
                .<Void>mapEmpty()
                .recover(cause -> {
                    if (Declined.with(cause, Declined.FORBIDDEN)) return Future.succeededFuture();
                    return Declined.with(cause, Declined.NOT_FOUND) ? createNamespace() : Future.failedFuture(cause);
                });
    }

    private Future<Void> createNamespace() {
        return api.create(Paths.NAMESPACES, JsonObject.of("metadata", Manifests.metadata(paths.namespace())))
                .<Void>mapEmpty()
                .recover(cause -> {
                    if (Declined.with(cause, Declined.CONFLICT)) return Future.succeededFuture();
                    return Future.failedFuture(
                            Declined.with(cause, Declined.FORBIDDEN)
                                    ? new Unusable(
                                            "It has no namespace %s, and Muster may not create it. Create it, or name another in spec.kubernetes.namespace."
                                                    .formatted(paths.namespace()))
                                    : cause);
                });
    }
}
