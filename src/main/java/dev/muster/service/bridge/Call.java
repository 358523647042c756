package dev.muster.service.bridge;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.IdempotencyKeys;
import dev.muster.bus.Permissions;
import dev.muster.core.Terms;
import dev.muster.core.limits.Holder;
import dev.muster.format.Parameters;
import dev.muster.format.PlainBody;
import dev.muster.model.Origin;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Purview;
import dev.muster.model.Right;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A frame whose token was admitted. */
record Call(Frame frame, Principal principal, Origin origin) {
    /** Does what one address stands for. */
    interface Handler {
        Future<Outcome<Answer>> answer(Call call);
    }

    /** Goes on with the headers as a record of {@link Headers}. One that the record lacks is refused, and so is a subject that is not the caller's. */
    <H extends Headers.Aim> Future<Outcome<Answer>> with(Class<H> type, Function<H, Future<Outcome<Answer>>> next) {
        return then(
                Parameters.read("headers", frame.headers(), type),
                headers -> right().refusal(principal, headers.namespace(), headers.name())
                        .map(Call::refuse)
                        .orElseGet(() -> next.apply(headers)));
    }

    /** A subscription is the bridge's form of the event stream. */
    private Right right() {
        return Permissions.of(
                frame.type().equals("register")
                        ? "streamEvents"
                        : frame.address().substring(Operations.PREFIX.length()));
    }

    Purview purview() {
        return Purview.of(principal);
    }

    /** As {@link #with}, for an operation that takes no body. */
    <H extends Headers.Aim> Future<Outcome<Answer>> withOnly(Class<H> type, Function<H, Future<Outcome<Answer>>> next) {
        return with(type, headers -> then(PlainBody.absent(frame.body(), headers), next));
    }

    Terms terms(boolean dryRun, Terms.@Nullable Precondition ifMatch) {
        return new Terms(principal, dryRun, ifMatch).from(origin);
    }

    Holder holder() {
        return Holder.of(principal);
    }

    ControllerBus.@Nullable Idempotency idempotency(@Nullable String key) {
        if (key == null) return null;
        var given = new TreeMap<>(frame.headers());
        given.remove("ifMatch");
        return IdempotencyKeys.of(principal, key, frame.address() + " " + given, List.of(frame.body()));
    }

    static <T> Future<Outcome<Answer>> then(Outcome<T> outcome, Function<T, Future<Outcome<Answer>>> next) {
        return outcome.fold(next, Call::refuse);
    }

    static Future<Outcome<Answer>> refuse(Problem problem) {
        return Future.succeededFuture(new Outcome.Refused<>(problem));
    }

    static Future<Outcome<Answer>> answer(Object body) {
        return Future.succeededFuture(new Outcome.Ok<>(new Answer(body)));
    }

    /** Writes the body out off the event loop. */
    static Future<Outcome<Answer>> answerAtLength(Vertx vertx, Object body) {
        return vertx.executeBlocking(() -> new Outcome.Ok<>(new Answer(body)), false);
    }
}
