package dev.muster.provider.kubernetes;

import dev.muster.model.Feature;
import dev.muster.provider.kubernetes.client.ApiServer;
import dev.muster.provider.kubernetes.client.Declined;
import dev.muster.provider.kubernetes.client.Unusable;
import dev.muster.provider.kubernetes.objects.Manifests;
import io.vertx.core.Future;
import io.vertx.core.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out whether Muster may write what it must, and which features its other rights allow, and makes its namespace where that
 * is missing. A poll only reads, so without this a cluster would be Ready that can start nothing.
 */
final class Rights {
    static final String REMEDY = "Give it the role that docs/kubernetes.md prints.";

    /** How soon a right that was missing is noticed when it is granted. */
    private static final Duration SECOND_LOOK = Duration.ofMinutes(1);

    private record Right(String verb, String group, String resource) {}

    private record Option(List<Feature> features, List<Right> rights) {}

    private static final List<Right> NEEDED = Stream.of(
                    to("apps", "replicasets", "get", "create", "patch", "delete"),
                    to("coordination.k8s.io", "leases", "get", "create", "update"))
            .flatMap(List::stream)
            .toList();

    private static final List<Option> OPTIONS = List.of(
            new Option(List.of(Feature.SECRETS, Feature.FILES), to("", "secrets", "create", "delete")),
            new Option(List.of(Feature.VOLUMES), to("", "persistentvolumeclaims", "create", "list", "delete")),
            new Option(List.of(Feature.JOBS), to("batch", "jobs", "create", "get", "list", "watch", "patch", "delete")),
            new Option(List.of(Feature.EXPOSE), to("", "services", "create", "list", "watch", "delete")));

    private final ApiServer api;
    private final Paths paths;
    private @Nullable Future<List<Feature>> review;
    private int reviewedLogin;
    private long reviewedAt;

    Rights(ApiServer api, Paths paths) {
        this.api = api;
        this.paths = paths;
    }

    /** Gives the supported features. Asks once for each login, and again after a doubt. Fails with {@link Unusable} when a needed right is missing. */
    Future<List<Feature>> require() {
        if (review == null || review.failed() || reviewedLogin != api.logins()) {
            reviewedLogin = api.logins();
            reviewedAt = System.nanoTime();
            Future<List<Feature>> supported = supported();
            review = missing(NEEDED)
                    .compose(missing -> missing.isEmpty()
                            ? makeNamespace()
                            : Future.failedFuture(new Unusable("Its credentials may not %s in namespace %s (403). %s"
                                    .formatted(String.join(", ", missing), paths.namespace(), REMEDY))))
                    .compose(granted -> supported);
        } else if (review.succeeded()
                && !review.result().equals(Feature.ALL)
                && System.nanoTime() - reviewedAt > SECOND_LOOK.toNanos()) lookAgain(review);
        return review;
    }

    /** A failed write may mean that the role or the namespace has been taken away. */
    void doubtAfter(Throwable cause) {
        if (Declined.with(cause, Declined.FORBIDDEN, Declined.NOT_FOUND) && review != null && review.isComplete())
            review = null;
    }

    /** Nobody waits for it: the earlier answer stands until this one is in. */
    private void lookAgain(Future<List<Feature>> earlier) {
        reviewedAt = System.nanoTime();
        supported().onSuccess(features -> {
            if (earlier.equals(review)) review = Future.succeededFuture(features);
        });
    }

    private Future<List<Feature>> supported() {
        var features = new ArrayList<>(Feature.ALL);
        List<Future<List<String>>> asked = OPTIONS.stream()
                .map(option -> missing(option.rights()).andThen(missing -> {
                    if (missing.succeeded() && !missing.result().isEmpty()) features.removeAll(option.features());
                }))
                .toList();
        return Future.all(asked).map(answered -> List.copyOf(features));
    }

    /** One after another, since each at once would need a connection of its own. */
    private Future<List<String>> missing(List<Right> rights) {
        var missing = new ArrayList<String>();
        return InTurn.each(
                        rights,
                        right -> has(right).andThen(allowed -> {
                            if (allowed.succeeded() && !allowed.result())
                                missing.add(right.verb() + " " + right.resource());
                        }))
                .map(missing);
    }

    private static List<Right> to(String group, String resource, String... verbs) {
        return Stream.of(verbs).map(verb -> new Right(verb, group, resource)).toList();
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
