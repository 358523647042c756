package dev.muster.agent.container;

import dev.muster.agent.process.OutputLog;
import dev.muster.agent.process.Program;
import io.vertx.core.json.DecodeException;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The container of one instance in one engine, whether or not it exists. What asks the engine blocks. */
public record Container(EngineCalls calls, Engine engine, Badge badge) {
    public enum Life {
        UNSTARTED,
        RUNNING,
        ENDED
    }

    /** The exit code means something only once it has ended, and the pid only while it runs. */
    public record State(String id, Life life, int exitCode, boolean outOfMemory, long pid) {}

    /** The id of the image, if this host has it: under the name as written, as when it was built here, or in full. */
    public Optional<String> findImage(ImageName image) {
        return Stream.of(image.written(), image.qualified())
                .distinct()
                .flatMap(name -> imageId(name).stream())
                .findFirst();
    }

    /** Gives the image's id. */
    public String pull(ImageName image, @Nullable Path login, BooleanSupplier abandoned) throws IOException {
        try {
            calls.pull(engine.pull(image, login), abandoned);
            return calls.ask(engine.findImage(image.qualified())).strip();
        } catch (IOException failed) {
            throw new IOException(
                    "image %s cannot be pulled: %s".formatted(image.qualified(), failed.getMessage()), failed);
        }
    }

    /** The file must hold the blueprint's variables. */
    public void create(String imageId, Blueprint blueprint, Path variablesFile, Path directory, OutputLog output)
            throws IOException {
        if (blueprint.binds().stream()
                .anyMatch(bind -> bind.outside().toString().contains(":")))
            throw new IOException(
                    "no engine can mount from a data directory with a colon in its path; give the agent another --data");
        var environment = new HashMap<>(calls.environment());
        environment.putAll(blueprint.variables().passed());
        calls.launch(
                new Program(
                        engine.create(badge, imageId, blueprint, variablesFile, Ceilings.ofAgent()),
                        environment,
                        directory),
                output);
    }

    /** What starts it, and lasts and writes as it does. Killing that program leaves the container running. */
    public Program attachment(Path directory) {
        return new Program(engine.attach(badge), calls.environment(), directory);
    }

    /** What lasts and writes as it does, if it runs. */
    public Program follower(Path directory) {
        return new Program(engine.follow(badge), calls.environment(), directory);
    }

    /** What runs the command inside it. */
    public Program visit(List<String> command, Path directory) {
        return new Program(engine.exec(badge, command), calls.environment(), directory);
    }

    /** Empty only when the engine has said that there is none of ours. */
    public Optional<State> state() throws IOException {
        String answer;
        try {
            answer = calls.ask(engine.inspect(badge));
        } catch (IOException absentOrBroken) {
            if (calls.ask(engine.names(badge)).lines().anyMatch(badge.name()::equals)) throw absentOrBroken;
            return Optional.empty();
        }
        return read(answer, badge);
    }

    /** On return it is gone. It gets its image's stop signal, and KILL after the grace. */
    public void remove(Duration grace) throws IOException {
        Optional<State> state = state();
        if (state.isEmpty()) return;
        if (state.get().life() == Life.RUNNING) stop(state.get().id(), grace);
        calls.ask(engine.remove(state.get().id()));
    }

    static Optional<State> read(String inspection, Badge badge) throws IOException {
        try {
            JsonObject container = new JsonArray(inspection).getJsonObject(0);
            JsonObject labels = container.getJsonObject("Config").getJsonObject("Labels");
            if (labels == null || !badge.isOn(labels.getMap())) return Optional.empty();
            JsonObject state = container.getJsonObject("State");
            Life life = switch (state.getString("Status")) {
                case "created", "configured", "initialized" -> Life.UNSTARTED;
                case "running", "paused", "stopping" -> Life.RUNNING;
                default -> Life.ENDED;
            };
            return Optional.of(new State(
                    container.getString("Id"),
                    life,
                    state.getInteger("ExitCode", 0),
                    state.getBoolean("OOMKilled", false),
                    state.getLong("Pid", 0L)));
        } catch (DecodeException | ClassCastException | IndexOutOfBoundsException foreign) {
            throw new IOException("the engine's description of the container cannot be read", foreign);
        }
    }

    private void stop(String id, Duration grace) {
        try {
            calls.stop(engine.stop(id, grace), grace);
        } catch (IOException refused) {
            // As for one that is paused. The removal is forced, and its outcome is the one that counts.
            LoggerFactory.getLogger(Container.class)
                    .warn("Cannot stop container {}: {}", badge.name(), refused.getMessage());
        }
    }

    private Optional<String> imageId(String name) {
        try {
            return Optional.of(calls.ask(engine.findImage(name)).strip());
        } catch (IOException absent) {
            // If the engine is broken instead, the pull says so.
            return Optional.empty();
        }
    }
}
