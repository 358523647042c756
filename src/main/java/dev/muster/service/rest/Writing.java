package dev.muster.service.rest;

import dev.muster.bus.ControllerBus;
import dev.muster.core.Command;
import dev.muster.format.Documents;
import dev.muster.format.Json;
import dev.muster.format.Source;
import dev.muster.model.Applied;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Require;
import dev.muster.model.Sighting;
import dev.muster.model.WorkloadSpec;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operations that go to the controller. */
final class Writing {
    private final Vertx vertx;
    private final Backend backend;
    private final Bodies bodies;

    /** The body of the action {@code scale}. */
    public record Scale(int replicas) {
        public Scale {
            Require.between("replicas", replicas, 0, WorkloadSpec.MAX_REPLICAS);
        }
    }

    /** A message for the controller, with what the reader of its body warned of. */
    private record Parsed<T>(T message, List<String> warnings) {}

    Writing(Vertx vertx, Backend backend, Bodies bodies) {
        this.vertx = vertx;
        this.backend = backend;
        this.bodies = bodies;
    }

    Future<?> create(Call call, Kind kind) {
        return store(call, kind, Objects.requireNonNull(call.namespace()), null);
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
                        kind, key, text(files.get(0)), conditions.terms(), conditions.idempotency(files)),
                patch -> backend.write(ControllerBus.PATCH, patch)
                        .compose(reply -> call.answer().reply(reply, List.of())));
    }

    Future<?> delete(Call call, Kind kind) {
        return bare(call, new Command.Delete(kind, call.key(), call.query().flag("force")));
    }

    Future<?> scale(Call call) {
        Key key = call.key();
        return action(call, Scale.class, body -> new Command.Scale(key, body.replicas()));
    }

    Future<?> report(Call call) {
        Key key = call.key();
        return action(call, Sighting.class, body -> new Command.Report(key, body));
    }

    /** Sends a command that needs no body. One is refused, since ignoring a {@code dryRun} in it would do harm. */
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
        Conditions conditions = Conditions.of(call);
        return bodies.read(
                call,
                Limits.APPLY_BYTES,
                files -> {
                    Documents documents = Refusal.unless(Documents.read(files));
                    return new Parsed<>(
                            new ControllerBus.Apply(
                                    documents.manifests(), conditions.terms(), conditions.idempotency(files)),
                            documents.warnings());
                },
                parsed -> backend.write(ControllerBus.APPLY, parsed.message())
                        .compose(applied -> show(call, applied, parsed.warnings())));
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

    private <T> Future<?> action(Call call, Class<T> bodyType, Function<T, Command> command) {
        Conditions conditions = Conditions.of(call);
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> write(
                        command.apply(Refusal.unless(Documents.readBody(files.get(0), bodyType))),
                        conditions,
                        files,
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

    private Future<Void> show(Call call, Applied applied, List<String> readerWarnings) {
        var all = new Applied(
                applied.items(),
                Stream.concat(readerWarnings.stream(), applied.warnings().stream())
                        .toList());
        return vertx.executeBlocking(() -> Json.showBytes(all), false)
                .compose(json -> call.answer().bytes(all.allTaken() ? 200 : 409, Answer.JSON, json));
    }

    private static void requireNothing(Source body) {
        String text = text(body).strip();
        if (!text.isEmpty() && !text.equals("{}")) {
            throw new Refusal(
                    ErrorCode.INVALID,
                    "This route takes no body.",
                    "Leave it out. Options such as dryRun go in the query.");
        }
    }

    private static String text(Source body) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(body.content()))
                    .toString();
        } catch (CharacterCodingException notText) {
            throw new Refusal(ErrorCode.INVALID, "The body is not valid UTF-8.", "Send it as UTF-8.");
        }
    }
}
