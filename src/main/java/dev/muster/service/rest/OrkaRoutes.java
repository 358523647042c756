package dev.muster.service.rest;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.StoreBus;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.format.Orka;
import dev.muster.format.Source;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Workload;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Orka's controller API, under {@code /v0}. It works in the default namespace, and an id is a name. */
record OrkaRoutes(Backend backend, Bodies bodies) {
    /** Orka's lists have no pages, so each is built whole in memory. */
    static final int MOST_LISTED = 100_000;

    private static final int PAGE = 2000;

    /** Orka answers 400 whenever the instance that was asked for cannot be had. */
    private static final Set<ErrorCode> NO_INSTANCE = Set.of(
            ErrorCode.NOT_FOUND,
            ErrorCode.CONFLICT,
            ErrorCode.NO_ROOM,
            ErrorCode.QUOTA_EXCEEDED,
            ErrorCode.SCHEDULER_FAILED);

    static boolean cover(@Nullable String path) {
        return path != null && (path.equals("/v0") || path.startsWith("/v0/"));
    }

    static void refuse(Answer answer, Problem problem) {
        answer.refusal(problem, Answer.JSON, Orka.error(problem.status(), problem));
    }

    Map<String, Call.Handler> byId() {
        return Map.of(
                "listOrkaWorkloads", call -> list(call, Kind.WORKLOAD, workload -> shown((Workload) workload)),
                "createOrkaWorkload", this::createWorkload,
                "getOrkaWorkload", this::getWorkload,
                "deleteOrkaWorkload", this::deleteWorkload,
                "listOrkaInstances",
                        call -> list(
                                call,
                                Kind.INSTANCE,
                                instance -> Optional.of(instance.key().name())),
                "createOrkaInstance", this::createInstance,
                "getOrkaInstance", this::getInstance,
                "deleteOrkaInstance", call -> delete(call, new Command.DropReplica(key(call), false)),
                "forceDeleteOrkaInstance", call -> delete(call, new Command.DropReplica(key(call), true)));
    }

    private Future<?> createWorkload(Call call) {
        return withBody(
                call,
                Orka::readWorkload,
                (manifest, send) -> send.apply(new Command.Put(manifest.resource(), true))
                        .compose(reply -> {
                            call.answer().warn(reply, manifest.warnings());
                            return call.answer()
                                    .json(201, described((Workload) Objects.requireNonNull(reply.resource())));
                        }));
    }

    private Future<?> getWorkload(Call call) {
        Key key = key(call);
        return backend.findWorkload(key)
                .compose(found -> call.answer()
                        .json(
                                200,
                                described(found.filter(
                                                workload -> !workload.status().deleting())
                                        .orElseThrow(() -> new Refusal(Problem.notFound(Kind.WORKLOAD, key))))));
    }

    private Future<?> deleteWorkload(Call call) {
        Key key = key(call);
        return withBody(
                call,
                OrkaRoutes::noBody,
                (none, send) -> findContainer(key)
                        .compose(found -> send.apply(new Command.Delete(Kind.WORKLOAD, key, false)))
                        .compose(reply -> deleted(call, reply)));
    }

    private Future<?> createInstance(Call call) {
        return withBody(
                call,
                Orka::readInstanceRequest,
                (key, send) -> findContainer(key)
                        .compose(found -> send.apply(new Command.AddReplica(key))
                                .compose(reply -> added(call, reply, found.orElse(null))))
                        .recover(cause -> Future.failedFuture(asBadRequest(cause))));
    }

    private Future<?> getInstance(Call call) {
        return backend.read(StoreBus.GET, new StoreBus.Lookup(Kind.INSTANCE, key(call)))
                .map(Instance.class::cast)
                .compose(instance -> backend.findWorkload(instance.workloadKey())
                        .map(found -> found.filter(workload ->
                                workload.uid().equals(instance.spec().workloadUid())))
                        .map(owner -> Orka.show(instance, owner.orElse(null))))
                .compose(shown -> call.answer().json(200, shown));
    }

    private Future<?> delete(Call call, Command command) {
        return withBody(
                call, OrkaRoutes::noBody, (none, send) -> send.apply(command).compose(reply -> deleted(call, reply)));
    }

    private <T> Future<?> list(Call call, Kind kind, Function<Resource, Optional<T>> show) {
        var query = new StoreBus.ListQuery(kind, Key.DEFAULT_NAMESPACE, List.of(), null, null, null, PAGE, null);
        var tooMany = new Problem(
                ErrorCode.TOO_LARGE,
                "There are more than %d %s, which is too many for one list.".formatted(MOST_LISTED, kind.plural()),
                "Read /api/v1/namespaces/default/%s, which has pages.".formatted(kind.plural()));
        var all = new ArrayList<T>();
        return backend.readAll(
                        query, MOST_LISTED, tooMany, item -> show.apply(item).ifPresent(all::add))
                .compose(revision -> call.answerAtLength(200, all));
    }

    /** The use gets the body, and a way to send a command on the request's conditions. */
    private <T> Future<?> withBody(
            Call call,
            Function<Source, Outcome<T>> read,
            BiFunction<T, Function<Command, Future<Reply>>, Future<Void>> use) {
        record Read<B>(B body, ControllerBus.@Nullable Idempotency idempotency) {}
        Conditions conditions = Conditions.of(call);
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> new Read<>(Refusal.unless(read.apply(files.get(0))), conditions.idempotency(files)),
                taken -> use.apply(
                        taken.body(),
                        command -> backend.write(
                                ControllerBus.WRITE,
                                new ControllerBus.Write(command, conditions.terms(), taken.idempotency()))));
    }

    /** Keeps writes off a workload that is not shown here. One that is missing is left to the controller, which may know the request as a repeat. */
    private Future<Optional<Workload>> findContainer(Key key) {
        return backend.findWorkload(key).map(found -> {
            if (found.isPresent() && Orka.show(found.get()).isEmpty()) throw noContainer(key);
            return found;
        });
    }

    private static Future<Void> added(Call call, Reply reply, @Nullable Workload workload) {
        call.answer().warn(reply, List.of());
        return reply.resource() instanceof Instance instance
                ? call.answer().json(201, Orka.show(instance, workload))
                : call.answer().json(202, described((Workload) Objects.requireNonNull(reply.resource())));
    }

    private static Future<Void> deleted(Call call, Reply reply) {
        call.answer().warn(reply, List.of());
        return call.answer().nothing(204);
    }

    /** Orka has no word for a workload that is being deleted, so such a one counts as gone. */
    private static Optional<Orka.WorkloadReply> shown(Workload workload) {
        return workload.status().deleting() ? Optional.empty() : Orka.show(workload);
    }

    private static Orka.WorkloadReply described(Workload workload) {
        return Orka.show(workload).orElseThrow(() -> noContainer(workload.key()));
    }

    private static Refusal noContainer(Key workload) {
        return new Refusal(
                ErrorCode.NOT_FOUND,
                "Workload %s runs no container, so it is not served under /v0.".formatted(workload),
                "Use /api/v1/namespaces/default/workloads/%s.".formatted(workload.name()));
    }

    private static Throwable asBadRequest(Throwable cause) {
        return cause instanceof Refusal refusal
                        && NO_INSTANCE.contains(refusal.problem().code())
                ? new Refusal(
                        ErrorCode.INVALID,
                        refusal.problem().detail(),
                        refusal.problem().remedy())
                : cause;
    }

    private static Outcome<Empty> noBody(Source body) {
        Writing.requireNothing(body);
        return new Outcome.Ok<>(Empty.VALUE);
    }

    private static Key key(Call call) {
        return new Key(
                Key.DEFAULT_NAMESPACE, Query.checkedName("id", call.context().pathParam("id")));
    }
}
