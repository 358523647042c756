package dev.muster.service.rest;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.core.Command;
import dev.muster.core.Terms;
import dev.muster.format.Documents;
import dev.muster.format.MergePatch;
import dev.muster.format.PlainBody;
import dev.muster.format.ReaderWarnings;
import dev.muster.format.Source;
import dev.muster.format.Verbs;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Ownership;
import io.vertx.core.Future;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations that go to the controller. */
record Writing(Backend backend, Bodies bodies) {

    /** A message for the controller, with what the reader of its body warned of. */
    private record Parsed<T>(T message, List<String> warnings) {}

    private record ApplyBody(Documents documents, ControllerBus.@Nullable Idempotency idempotency) {}

    Future<?> create(Call call, Kind kind) {
        return store(call, kind, call.home(), null);
    }

    Future<?> put(Call call, Kind kind) {
        Key key = call.key();
        return store(call, kind, key.namespace(), key.name());
    }

    Future<?> patch(Call call, Kind kind) {
        Key key = call.key();
        Conditions conditions = Conditions.of(call);
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> new ControllerBus.Patch(
                        kind,
                        key,
                        Refusal.unless(MergePatch.text(files.get(0))),
                        conditions.terms(),
                        conditions.idempotency(files)),
                patch -> backend.write(ControllerBus.PATCH, patch)
                        .compose(reply -> call.answer().reply(reply, List.of())));
    }

    Future<?> delete(Call call, Kind kind) {
        return bare(call, new Command.Delete(kind, call.key(), call.query().flag("force")));
    }

    /** Sends a command that needs no body. */
    Future<?> bare(Call call, Command command) {
        Conditions conditions = Conditions.of(call);
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> {
                    requireNothing(files.get(0));
                    return write(command, conditions, List.of(), List.of());
                },
                parsed -> send(call, parsed));
    }

    Future<?> apply(Call call) {
        Ownership ownership = ownership(call.query());
        Conditions conditions = Conditions.of(call);
        return bodies.read(
                call,
                Limits.APPLY_BYTES,
                files -> {
                    Documents documents = Refusal.unless(Documents.read(files, ownership.prune()));
                    return new ApplyBody(documents, conditions.idempotency(files));
                },
                read -> read.documents().values(),
                read -> backend.write(
                                ControllerBus.APPLY,
                                new ControllerBus.Apply(
                                        read.documents().manifests(),
                                        ownership,
                                        conditions.terms(),
                                        read.idempotency()))
                        .compose(applied -> call.answerAtLength(
                                applied.allTaken() ? 200 : 409,
                                ReaderWarnings.join(read.documents().warnings(), applied))));
    }

    Future<?> plan(Call call) {
        Ownership ownership = ownership(call.query());
        Terms terms = Conditions.of(call).terms();
        return bodies.read(
                call,
                Limits.APPLY_BYTES,
                files -> Refusal.unless(Documents.read(files, ownership.prune())),
                Documents::values,
                documents -> backend.ask(
                                "controller",
                                ControllerBus.PLAN,
                                new ControllerBus.Apply(documents.manifests(), ownership, terms, null))
                        .map(Refusal::unless)
                        .compose(plan -> call.answerAtLength(200, ReaderWarnings.join(documents.warnings(), plan))));
    }

    private static Ownership ownership(Query query) {
        try {
            return new Ownership(
                    query.name("owner"),
                    query.flag("prune"),
                    query.flag("pruneClusters"),
                    query.flag("allowEmpty"),
                    query.flag("force"));
        } catch (InvalidField bad) {
            throw Refusal.invalid(
                    bad.field(), String.valueOf(bad.getMessage()), "Add that parameter, or leave this one out.");
        }
    }

    /** Without a name from the path, the resource must be new. */
    private Future<?> store(Call call, Kind kind, String namespace, @Nullable String name) {
        Conditions conditions = Conditions.of(call);
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> {
                    Manifest manifest = Refusal.unless(Documents.readOne(files.get(0), kind, namespace, name));
                    return write(
                            new Command.Put(manifest.resource(), name == null), conditions, files, manifest.warnings());
                },
                parsed -> send(call, parsed));
    }

    Future<?> action(Call call, Verbs.Verb verb) {
        Key key = call.key();
        Conditions conditions = Conditions.of(call);
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> write(
                        Refusal.unless(verb.read().apply(key, files.get(0))),
                        conditions,
                        verb.takesBody() ? files : List.of(),
                        List.of()),
                parsed -> send(call, parsed));
    }

    private static Parsed<ControllerBus.Write> write(
            Command command, Conditions conditions, List<Source> files, List<String> warnings) {
        return new Parsed<>(
                new ControllerBus.Write(command, conditions.terms(), conditions.idempotency(files)), warnings);
    }

    private Future<Void> send(Call call, Parsed<ControllerBus.Write> parsed) {
        return backend.write(ControllerBus.WRITE, parsed.message())
                .compose(reply -> call.answer().reply(reply, parsed.warnings()));
    }

    static void requireNothing(Source body) {
        Refusal.unless(PlainBody.absent(body, Empty.VALUE));
    }
}
