package dev.muster.agent.container;

import dev.muster.agent.process.Launch;
import dev.muster.agent.process.OutputLog;
import dev.muster.agent.process.Program;
import dev.muster.model.Spelling;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** Runs engines' clients: only so many at once, and none for ever. A failure's message is what the client said. */
public final class EngineCalls implements AutoCloseable {
    private static final Duration USUAL_LIMIT = Duration.ofMinutes(1);
    private static final Duration PULL_LIMIT = Duration.ofMinutes(30);
    private static final long LOOK_MILLIS = 100;
    private static final int MOST_OUTPUT_BYTES = 8 << 20;
    private static final int LONGEST_COMPLAINT = 500;

    // Apart, so that pulls and graces, which take long, hold up no start.
    private final Semaphore quick = new Semaphore(4, true);
    private final Semaphore pulls = new Semaphore(3, true);
    private final Semaphore stops = new Semaphore(32, true);

    /** An instance has one task at a time, which bounds the threads. */
    private final ExecutorService threads = Executors.newCachedThreadPool(task -> {
        var thread = new Thread(task, "agent-engine");
        thread.setDaemon(true);
        return thread;
    });

    private final Map<String, String> environment;

    private interface Start {
        Process start() throws IOException;
    }

    /** Clients get the agent's environment, which says where their engine is, but nothing of Muster's, such as the token. */
    public EngineCalls(Map<String, String> agents) {
        var kept = new HashMap<>(agents);
        kept.keySet()
                .removeIf(name ->
                        name.startsWith("MUSTER_") || name.equals("NOTIFY_SOCKET") || !Launch.isPlainVariable(name));
        this.environment = Map.copyOf(kept);
    }

    public Map<String, String> environment() {
        return environment;
    }

    /** Does blocking work on a thread of its own. */
    public <T> CompletableFuture<T> submit(Callable<T> work) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.call();
                    } catch (Exception failure) {
                        throw new CompletionException(failure);
                    }
                },
                threads);
    }

    /** Ends the clients that are being waited for. Containers, and the clients attached to them, live on. */
    @Override
    public void close() {
        threads.shutdownNow();
    }

    String ask(List<String> line) throws IOException {
        return ask(line, USUAL_LIMIT);
    }

    String ask(List<String> line, Duration limit) throws IOException {
        return run(quick, () -> start(line), limit, () -> false);
    }

    void pull(List<String> line, BooleanSupplier abandoned) throws IOException {
        run(pulls, () -> start(line), PULL_LIMIT, abandoned);
    }

    void stop(List<String> line, Duration grace) throws IOException {
        run(stops, () -> start(line), USUAL_LIMIT.plus(grace), () -> false);
    }

    /** For a line with users' text, which the JVM could not spell under every locale. */
    void launch(Program program, OutputLog output) throws IOException {
        Files.deleteIfExists(output.file());
        Start start = () -> {
            Launch launch = Launch.prepare(program, output.file());
            launch.release();
            return launch.process();
        };
        try {
            run(quick, start, USUAL_LIMIT, () -> false);
        } catch (IOException failed) {
            throw new IOException(complaint(output.tail(20), String.valueOf(failed.getMessage())), failed);
        }
    }

    private Process start(List<String> line) throws IOException {
        var builder = new ProcessBuilder(line);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process process = builder.start();
        process.getOutputStream().close();
        return process;
    }

    private String run(Semaphore turns, Start start, Duration limit, BooleanSupplier abandoned) throws IOException {
        try {
            while (!turns.tryAcquire(LOOK_MILLIS, TimeUnit.MILLISECONDS)) giveUpIf(abandoned);
            try {
                return await(start.start(), limit, abandoned);
            } finally {
                turns.release();
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("the agent is stopping");
        }
    }

    /** Output is read through pipes and not files, so that a container that has filled the disk can be removed. */
    private String await(Process process, Duration limit, BooleanSupplier abandoned)
            throws IOException, InterruptedException {
        try {
            CompletableFuture<String> output = submit(() -> read(process.getInputStream()));
            CompletableFuture<String> errors = submit(() -> read(process.getErrorStream()));
            long began = System.nanoTime();
            while (!process.waitFor(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                giveUpIf(abandoned);
                if (System.nanoTime() - began > limit.toNanos())
                    throw new IOException("the engine gave no answer within " + Spelling.of(limit));
            }
            if (process.exitValue() == 0) return output.get(USUAL_LIMIT.toSeconds(), TimeUnit.SECONDS);
            throw new IOException(complaint(
                    errors.get(USUAL_LIMIT.toSeconds(), TimeUnit.SECONDS),
                    "the engine exited with code " + process.exitValue()));
        } catch (ExecutionException | TimeoutException unread) {
            throw new IOException("the engine's answer cannot be read", unread);
        } finally {
            process.destroyForcibly();
        }
    }

    private static void giveUpIf(BooleanSupplier abandoned) throws IOException {
        if (abandoned.getAsBoolean()) throw new IOException("it is no longer needed");
    }

    private static String read(InputStream stream) throws IOException {
        byte[] first = stream.readNBytes(MOST_OUTPUT_BYTES);
        stream.transferTo(OutputStream.nullOutputStream());
        return new String(first, StandardCharsets.UTF_8);
    }

    /** The last line that is an error, else the last that says anything: warnings come before it, and hints after. */
    static String complaint(String said, String otherwise) {
        List<String> lines = said.lines()
                .map(line -> line.replaceAll("\\p{Cc}", " ").strip())
                .filter(line -> !line.isEmpty() && !line.matches("(Run|See) '.* --help'.*|errors pretty printing info"))
                .toList();
        String line = lines.stream()
                .filter(each -> each.matches("(?i)(docker: )?error.*"))
                .reduce((earlier, later) -> later)
                .orElse(lines.isEmpty() ? otherwise : lines.get(lines.size() - 1))
                .replaceFirst("(?i)^(docker: )?error( response from daemon)?: ", "")
                .replaceFirst("\\.$", "");
        return line.length() > LONGEST_COMPLAINT ? line.substring(0, LONGEST_COMPLAINT) + ".." : line;
    }
}
