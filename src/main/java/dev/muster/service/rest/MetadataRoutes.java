package dev.muster.service.rest;

import dev.muster.bus.Address;
import dev.muster.bus.Empty;
import dev.muster.bus.MetadataBus;
import dev.muster.core.Reply;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.format.Documents;
import dev.muster.format.Source;
import dev.muster.model.Briefing;
import dev.muster.model.Confidential;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.PublishedValues;
import dev.muster.model.PushedMetrics;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The metadata service. Only the controller knows the keys, so a request is paused until it has admitted the caller:
 * before that no body is read, no wait begins, and no refusal says anything of the fleet.
 */
final class MetadataRoutes {
    /** The contract's names for the keys. */
    static final Set<String> SCHEMES = Set.of("applicationKey", "instanceKey");

    private static final String BEARER = "Bearer ";

    private final Backend backend;
    private final Bodies bodies;
    private final Shares<Holder> unchecked;

    MetadataRoutes(Backend backend, Bodies bodies, Limits limits) {
        this.backend = backend;
        this.bodies = bodies;
        // The rest stay free for callers who are known.
        unchecked = new Shares<>(Math.max(1, limits.requests() / 4));
    }

    Map<String, Call.Handler> byId() {
        return Map.of(
                "getBriefing",
                call -> admitted(call, caller -> read(call, caller)),
                "publishValues",
                call -> admitted(
                        call,
                        caller -> write(
                                call,
                                PublishedValues.class,
                                MetadataBus.PUBLISH,
                                (values, files) -> new MetadataBus.Publish(
                                        caller,
                                        values,
                                        call.origin(),
                                        Conditions.of(
                                                        call,
                                                        Principal.unrestricted("application " + caller.applicationId()))
                                                .idempotency(files)))),
                "pushPartMetrics",
                call -> admitted(
                        call,
                        caller -> write(
                                call, PushedMetrics.class, MetadataBus.PUSH, (pushed, files) -> push(caller, pushed))),
                "pushOwnMetrics",
                this::pushOwn);
    }

    private Future<Void> admitted(Call call, Function<MetadataBus.Caller, Future<Void>> work) {
        var caller = new MetadataBus.Caller(
                call.context().pathParam("id"),
                Query.checkedName("alias", call.context().pathParam("alias")),
                keyOf(call, "MUSTER_APPLICATION_KEY"));
        return admitted(call, MetadataBus.ADMIT, caller, work);
    }

    private Future<Void> pushOwn(Call call) {
        var caller = new MetadataBus.InstanceCaller(call.key(), keyOf(call, "MUSTER_METRICS_KEY"));
        return admitted(
                call,
                MetadataBus.ADMIT_INSTANCE,
                caller,
                known -> write(call, PushedMetrics.class, MetadataBus.PUSH_OWN, (pushed, files) -> {
                    if (pushed.instance() != null
                            && !pushed.instance().equals(known.instance().name()))
                        throw Refusal.invalid("instance", "is not the one in the URL", "Leave it out.");
                    return new MetadataBus.OwnPush(known, pushed.metrics());
                }));
    }

    private <C> Future<Void> admitted(
            Call call, Address<C, Outcome<Empty>> check, C caller, Function<C, Future<Void>> work) {
        if (!unchecked.take(call.holder(), 1))
            throw new Refusal(
                    ErrorCode.OVERLOADED, "The metadata service is busy. Nothing was done.", "Try again shortly.");

        call.request().pause();
        return check.ask(backend.bus(), caller).transform(verdict -> {
            unchecked.release(call.holder(), 1);
            try {
                if (verdict.succeeded() && verdict.result() instanceof Outcome.Ok<Empty>) return work.apply(caller);
                throw turnedAway(verdict.result());
            } finally {
                call.request().resume();
            }
        });
    }

    private static Confidential keyOf(Call call, String variable) {
        String header = call.request().getHeader(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length()))
            throw new Refusal(
                    ErrorCode.UNAUTHENTICATED,
                    "The request has no key.",
                    "Send `Authorization: Bearer $" + variable + "`.");
        return new Confidential(header.substring(BEARER.length()).strip());
    }

    /** Why the controller is away may name the database, so it is not passed on. */
    private static Refusal turnedAway(@Nullable Outcome<Empty> verdict) {
        return verdict instanceof Outcome.Refused<Empty> refused
                        && refused.problem().code() == ErrorCode.UNAUTHENTICATED
                ? new Refusal(refused.problem())
                : new Refusal(
                        ErrorCode.UNAVAILABLE,
                        "The metadata service is not available. Nothing was done.",
                        "Try again shortly.");
    }

    private Future<Void> read(Call call, MetadataBus.Caller caller) {
        var read = new MetadataBus.Read(
                caller,
                call.query().text("after"),
                Duration.ofSeconds(call.query().count("wait")),
                UUID.randomUUID().toString());
        if (!call.answer().isOpen()) return Future.succeededFuture();
        Future<Outcome<Briefing>> answer = backend.ask("controller", MetadataBus.READ, read);
        call.context().addEndHandler(ended -> {
            if (!answer.isComplete()) MetadataBus.LEAVE.ask(backend.bus(), read.ticket());
        });
        return answer.map(Refusal::unless).compose(briefing -> call.answer().json(200, briefing));
    }

    private <B, Q> Future<Void> write(
            Call call, Class<B> bodyType, Address<Q, Outcome<Reply>> address, BiFunction<B, List<Source>, Q> message) {
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> message.apply(Refusal.unless(Documents.readBody(files.get(0), bodyType)), files),
                request -> backend.write(address, request)
                        .compose(reply -> call.answer().reply(reply, List.of())));
    }

    private static MetadataBus.Push push(MetadataBus.Caller caller, PushedMetrics pushed) {
        if (pushed.instance() == null) throw Refusal.invalid("instance", "is required", "Send $MUSTER_INSTANCE.");
        return new MetadataBus.Push(caller, pushed.instance(), pushed.metrics());
    }
}
