package dev.muster.agent.container;

import dev.muster.model.Resources;
import dev.muster.model.Spelling;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the engine that new containers are made with: the first candidate that answers. */
public final class Engines {
    private static final Logger LOG = LoggerFactory.getLogger(Engines.class);
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(20);
    private static final Duration DELETE_LIMIT = Duration.ofHours(1);
    private static final Resources BOTH_LIMITS = Resources.of(1, 1);

    private final List<String> candidates;
    private final EngineCalls calls;
    private volatile @Nullable Engine working;
    private volatile boolean doubted;
    private volatile String trouble = "";

    /** A candidate is a name on the PATH, or a path. */
    public Engines(List<String> candidates, EngineCalls calls) {
        this.candidates = List.copyOf(candidates);
        this.calls = calls;
    }

    /** The program that a candidate stands for. */
    public static Optional<Path> locate(String candidate, Map<String, String> environment) {
        Stream<Path> places = candidate.contains("/")
                ? Stream.of(Path.of(candidate))
                : Arrays.stream(environment.getOrDefault("PATH", "").split(":", -1))
                        .filter(folder -> !folder.isEmpty())
                        .map(folder -> Path.of(folder, candidate));
        return places.filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .map(Path::toAbsolutePath)
                .findFirst();
    }

    public EngineCalls calls() {
        return calls;
    }

    public boolean oneWorks() {
        return working != null;
    }

    /** Why none works. */
    public String trouble() {
        return trouble;
    }

    /** A call failed, so the next {@link #refresh} makes sure that the engine is still there. */
    public void doubt() {
        doubted = true;
    }

    /** Looks again, unless an engine works and is not doubted. It blocks. */
    public synchronized Optional<Engine> refresh() {
        if (working != null && !doubted) return Optional.of(working);
        doubted = false;
        var faults = new ArrayList<String>();
        for (String candidate : candidates) {
            try {
                Engine engine = probe(candidate);
                if (!engine.equals(working)) announce(engine);
                working = engine;
                return Optional.of(engine);
            } catch (IOException fault) {
                faults.add(candidate + ": " + fault.getMessage());
            }
        }
        String why = faults.isEmpty() ? "containers are switched off" : String.join("; ", faults);
        if (!faults.isEmpty() && (working != null || trouble.isEmpty()))
            LOG.warn("This node takes no containers ({}).", why);
        trouble = why;
        working = null;
        return Optional.empty();
    }

    /** Blocks while none is known to work. */
    public Engine require() throws IOException {
        Engine known = working;
        return known != null
                ? known
                : refresh().orElseThrow(() -> new IOException("no engine works (" + trouble + ")"));
    }

    /** For files that a container's user owns. Tells whether the engine could delete them. It blocks. */
    public boolean deleteAsContainers(Path folder) {
        Engine engine = working;
        if (engine == null || engine.dialect() != Engine.Dialect.PODMAN) return false;
        try {
            calls.ask(engine.deleteAsContainers(folder), DELETE_LIMIT);
            return true;
        } catch (IOException refused) {
            return false;
        }
    }

    private Engine probe(String candidate) throws IOException {
        String program = locate(candidate, calls.environment())
                .orElseThrow(() -> new IOException("not found"))
                .toString();
        return Engine.of(program, calls.ask(Engine.info(program), ANSWER_LIMIT));
    }

    private static void announce(Engine engine) {
        LOG.info("Containers run with {} {} ({}).", Spelling.of(engine.dialect()), engine.version(), engine.program());
        String unenforced = engine.unenforced(BOTH_LIMITS);
        if (!unenforced.isEmpty()) LOG.warn("{}", unenforced);
    }
}
