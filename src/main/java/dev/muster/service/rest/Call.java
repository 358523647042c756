package dev.muster.service.rest;

import dev.muster.bus.Permissions;
import dev.muster.core.Terms;
import dev.muster.core.limits.Holder;
import dev.muster.format.Json;
import dev.muster.model.Key;
import dev.muster.model.Origin;
import dev.muster.model.Principal;
import dev.muster.model.Purview;
import dev.muster.rpc.serving.Crowd;
import io.vertx.core.Future;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A request that was routed and admitted.
 *
 * @param principal {@link Principal#ANONYMOUS} on a route that needs no token
 */
record Call(RoutingContext context, Signature signature, Principal principal, Query query) {
    /** Answers one operation. It refuses by throwing or failing with a {@link Refusal}. */
    interface Handler {
        Future<?> answer(Call call);
    }

    HttpServerRequest request() {
        return context.request();
    }

    Purview purview() {
        return Purview.of(principal);
    }

    Origin origin() {
        return Auditing.originOf(context, signature);
    }

    /** With no conditions. */
    Terms terms() {
        return Terms.of(principal).from(origin());
    }

    Holder holder() {
        return Crowd.holderOf(principal, request());
    }

    Answer answer() {
        return new Answer(context.response());
    }

    /** Writes the body out off the event loop. */
    Future<Void> answerAtLength(int status, Object body) {
        return context.vertx()
                .executeBlocking(() -> Json.showBytes(body), false)
                .compose(json -> answer().bytes(status, Answer.JSON, json));
    }

    /** Absent on a route for all namespaces. */
    @Nullable
    String namespace() {
        String namespace = context.pathParam("namespace");
        return namespace == null ? null : Query.checkedName("namespace", namespace);
    }

    /** Throws unless the caller has the operation's right, for whatever the path and the query name. */
    void requireRight() {
        String namespace = OrkaRoutes.cover(context.normalizedPath()) ? Key.DEFAULT_NAMESPACE : namespace();
        Permissions.of(signature.id())
                .refusal(principal, namespace == null ? query.name("namespace") : namespace, context.pathParam("name"))
                .ifPresent(problem -> {
                    throw new Refusal(problem);
                });
    }

    /** The namespace of what is written or looked up here. A route that names none is for a kind that has none. */
    String home() {
        return Objects.requireNonNullElse(namespace(), Key.NO_NAMESPACE);
    }

    Key key() {
        return new Key(home(), Query.checkedName("name", context.pathParam("name")));
    }
}
