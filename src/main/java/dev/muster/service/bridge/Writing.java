package dev.muster.service.bridge;

import dev.muster.bus.Address;
import dev.muster.bus.Asker;
import dev.muster.bus.BodyReading;
import dev.muster.bus.ControllerBus;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.format.Documents;
import dev.muster.format.MergePatch;
import dev.muster.format.ReaderWarnings;
import dev.muster.format.Source;
import dev.muster.format.Verbs;
import dev.muster.model.Kind;
import dev.muster.model.Outcome;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** The operations that go to the controller. */
record Writing(Vertx vertx, Asker asker, BodyReading reading) {
    Future<Outcome<Answer>> create(Call call, Kind kind) {
        return call.with(
                Headers.Creation.class,
                headers -> read(
                        call,
                        body -> Documents.readOne(body, kind, headers.namespace(), null),
                        manifest -> send(
                                ControllerBus.WRITE,
                                new ControllerBus.Write(
                                        new Command.Put(manifest.resource(), true),
                                        call.terms(headers.dryRun(), null),
                                        call.idempotency(headers.idempotencyKey())),
                                manifest.warnings())));
    }

    Future<Outcome<Answer>> put(Call call, Kind kind) {
        return call.with(
                Headers.Change.class,
                change -> read(
                        call,
                        body -> Documents.readOne(body, kind, change.namespace(), change.name()),
                        manifest ->
                                write(call, change, new Command.Put(manifest.resource(), false), manifest.warnings())));
    }

    Future<Outcome<Answer>> patch(Call call, Kind kind) {
        return call.with(
                Headers.Change.class, change -> read(call, MergePatch::text, json -> patch(call, kind, change, json)));
    }

    private Future<Outcome<Answer>> patch(Call call, Kind kind, Headers.Change change, String json) {
        return Call.then(
                change.terms(call),
                terms -> send(
                        ControllerBus.PATCH,
                        new ControllerBus.Patch(
                                kind, change.key(), json, terms, call.idempotency(change.idempotencyKey())),
                        List.of()));
    }

    Future<Outcome<Answer>> delete(Call call, Kind kind) {
        return call.withOnly(Headers.Removal.class, removal -> {
            Headers.Change change = removal.change();
            return write(call, change, new Command.Delete(kind, change.key(), removal.force()), List.of());
        });
    }

    Future<Outcome<Answer>> action(Call call, Verbs.Verb verb) {
        return call.with(
                Headers.Change.class,
                change -> read(
                        call,
                        body -> verb.read().apply(change.key(), body),
                        command -> write(call, change, command, List.of())));
    }

    Future<Outcome<Answer>> apply(Call call) {
        return submit(call, apply -> asker.write(ControllerBus.APPLY, apply), ReaderWarnings::join);
    }

    Future<Outcome<Answer>> plan(Call call) {
        return submit(
                call,
                apply -> asker.read(
                        "controller",
                        ControllerBus.PLAN,
                        new ControllerBus.Apply(apply.manifests(), apply.ownership(), apply.terms(), null)),
                ReaderWarnings::join);
    }

    private <T> Future<Outcome<Answer>> submit(
            Call call, Function<ControllerBus.Apply, Future<Outcome<T>>> ask, BiFunction<List<String>, T, T> warned) {
        return call.with(
                Headers.Applying.class,
                headers -> read(
                        call, body -> Documents.read(List.of(body), headers.prune()), Documents::values, documents -> {
                            var terms = call.terms(headers.dryRun(), null);
                            var apply = new ControllerBus.Apply(
                                    documents.manifests(),
                                    headers.ownership(),
                                    terms,
                                    call.idempotency(headers.idempotencyKey()));
                            return ask.apply(apply)
                                    .compose(outcome -> Call.then(
                                            outcome,
                                            result -> Call.answerAtLength(
                                                    vertx, warned.apply(documents.warnings(), result))));
                        }));
    }

    private <T> Future<Outcome<Answer>> read(
            Call call, Function<Source, Outcome<T>> reader, Function<T, Future<Outcome<Answer>>> next) {
        return read(call, reader, content -> 0, next);
    }

    private <T> Future<Outcome<Answer>> read(
            Call call,
            Function<Source, Outcome<T>> reader,
            ToLongFunction<T> values,
            Function<T, Future<Outcome<Answer>>> next) {
        Source source = call.frame().body();
        var body = new BodyReading.Body<Outcome<T>>(
                call.holder(),
                source.content().length,
                source::content,
                content -> reader.apply(new Source("", content)),
                read -> read.fold(values::applyAsLong, invalid -> 0L));
        return reading.read(body, read -> Call.then(read, next), Call::refuse);
    }

    private Future<Outcome<Answer>> write(Call call, Headers.Change change, Command command, List<String> warnings) {
        return Call.then(
                change.terms(call),
                terms -> send(
                        ControllerBus.WRITE,
                        new ControllerBus.Write(command, terms, call.idempotency(change.idempotencyKey())),
                        warnings));
    }

    private <Q> Future<Outcome<Answer>> send(Address<Q, Outcome<Reply>> address, Q request, List<String> warnings) {
        return asker.write(address, request)
                .compose(outcome -> Call.then(outcome, reply -> Call.answer(ReaderWarnings.join(warnings, reply))));
    }
}
