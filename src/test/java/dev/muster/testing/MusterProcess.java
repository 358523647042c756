package dev.muster.testing;

import dev.muster.model.HostPort;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * {@code java -jar muster.jar ARGUMENTS}, as a user would run it. Closing it also ends what it started, even what
 * outlived a {@link #kill}. It sees none of the test's {@code MUSTER_*} variables.
 */
public final class MusterProcess implements AutoCloseable {
    private static final String READY = "Muster is ready at ";
    private static final String GRPC = "gRPC is listening at ";
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private final List<String> launcher;
    private final List<String> arguments;
    private final Map<String, String> environment;
    private final Set<ProcessHandle> offspring = new LinkedHashSet<>();
    private Run run;

    private MusterProcess(List<String> launcher, Map<String, String> environment, List<String> arguments) {
        this.launcher = launcher;
        this.environment = environment;
        this.arguments = new ArrayList<>(arguments);
        run = new Run(launcher, environment, arguments);
    }

    /** Returns at once. */
    public static MusterProcess start(String... arguments) {
        return start(Map.of(), arguments);
    }

    public static MusterProcess start(Map<String, String> environment, String... arguments) {
        return new MusterProcess(List.of(), environment, List.of(arguments));
    }

    /** Through a program that becomes the JVM, as {@code nsenter} does. Returns at once. */
    public static MusterProcess startThrough(List<String> launcher, List<String> arguments) {
        return new MusterProcess(launcher, Map.of(), arguments);
    }

    /** A server on free ports, which it keeps over restarts. Returns when it is ready. Settings are {@code KEY=VALUE}. */
    public static MusterProcess serve(Path data, String... settings) {
        return serve(Map.of(), data, settings);
    }

    public static MusterProcess serve(Map<String, String> environment, Path data, String... settings) {
        return serve(
                environment,
                data,
                Stream.of(settings)
                        .flatMap(setting -> Stream.of("--set", setting))
                        .toList());
    }

    public static MusterProcess serve(Path data, List<String> options) {
        return serve(Map.of(), data, options);
    }

    private static MusterProcess serve(Map<String, String> environment, Path data, List<String> options) {
        var arguments = new ArrayList<>(
                List.of("serve", "--data", data.toString(), "--http", "127.0.0.1:0", "--grpc", "127.0.0.1:0"));
        arguments.addAll(options);
        var server = new MusterProcess(List.of(), environment, arguments);
        try {
            server.arguments.set(4, server.url().replaceFirst("https?://", ""));
            server.arguments.set(6, server.grpc().toString());
            return server;
        } catch (AssertionError notReady) {
            server.close();
            throw notReady;
        }
    }

    /** With {@code more} on the class path, unless that is null. */
    public static List<String> command(String more, List<String> arguments) {
        String jar = Objects.requireNonNull(System.getProperty("muster.jar"), "Only tests named *IT have the jar.");
        var command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC"));
        command.addAll(more == null ? List.of("-jar", jar) : List.of("-cp", jar + ":" + more, "dev.muster.cli.Main"));
        command.addAll(arguments);
        return command;
    }

    /** Starts an agent without a container engine, which joins this server with the administrator's token. Returns at once. */
    public MusterProcess agent(String cluster, Path data, String... options) {
        var all =
                new ArrayList<>(List.of("agent", "--container-engine=none", "--join=" + grpc(), "--token=" + token()));
        all.addAll(List.of("--cluster", cluster, "--data", data.toString()));
        all.addAll(List.of(options));
        return new MusterProcess(List.of(), Map.of(), all);
    }

    /** Waits for a line of this run's output that holds the text, and gives what follows the text. */
    public String awaitLine(String text) {
        return run.awaitLine(text);
    }

    /** A server's {@code http://HOST:PORT}. */
    public String url() {
        return awaitLine(READY);
    }

    public HostPort grpc() {
        return HostPort.parse(awaitLine(GRPC));
    }

    /** A server's administrator's token. */
    public String token() {
        try {
            return Files.readString(Path.of(arguments.get(arguments.indexOf("--data") + 1), "admin.token"))
                    .strip();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    public Api api() {
        return new Api(url(), token());
    }

    /** Standard output and standard error of this run, so far. */
    public String output() {
        return run.output();
    }

    public ProcessHandle handle() {
        return run.process.toHandle();
    }

    public int awaitExit() {
        try {
            if (!run.process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS))
                throw new AssertionError("Still running:\n" + output());
            run.reader.join(TimeUnit.SECONDS.toMillis(10));
            return run.process.exitValue();
        } catch (InterruptedException interrupted) {
            throw new AssertionError(interrupted);
        }
    }

    /** SIGTERM. Gives the exit status. */
    public int stop() {
        handle().descendants().forEach(offspring::add);
        handle().destroy();
        return awaitExit();
    }

    /** {@code kill -9} of the JVM alone: what it started lives on. */
    public void kill() {
        handle().descendants().forEach(offspring::add);
        handle().destroyForcibly();
        awaitExit();
    }

    /** {@code kill -9} of the JVM and of all that it started, as when the machine loses power. */
    public void killAll() {
        kill();
        offspring.forEach(ProcessHandle::destroyForcibly);
    }

    /** Runs the same command again, after a stop or a kill. A server is ready on return. */
    public void restart() {
        if (run.process.isAlive()) stop();
        run = new Run(launcher, environment, arguments);
        if (arguments.get(0).equals("serve")) url();
    }

    /** As {@link #restart}, with one more argument from now on. */
    public void restartWith(String argument) {
        arguments.add(argument);
        restart();
    }

    @Override
    public void close() {
        try {
            stop();
        } finally {
            killAll();
        }
    }

    /** One life of the process. */
    private static final class Run {
        private final List<String> lines = new ArrayList<>();
        private final Process process;
        private final Thread reader = new Thread(this::read, "muster-output");
        private boolean ended;

        Run(List<String> launcher, Map<String, String> environment, List<String> arguments) {
            var builder = new ProcessBuilder(Stream.concat(
                                    launcher.stream(), command(environment.get("MUSTER_CLASSPATH"), arguments).stream())
                            .toList())
                    .redirectErrorStream(true);
            builder.environment().keySet().removeIf(name -> name.startsWith("MUSTER_"));
            builder.environment().putAll(environment);
            try {
                process = builder.start();
                process.getOutputStream().close();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
            reader.setDaemon(true);
            reader.start();
        }

        synchronized String awaitLine(String text) {
            long deadline = System.nanoTime() + LIMIT.toNanos();
            for (int next = 0; ; next++) {
                while (next == lines.size()) {
                    long left = deadline - System.nanoTime();
                    if (ended || left <= 0) throw new AssertionError("No line with \"" + text + "\" in:\n" + output());
                    try {
                        TimeUnit.NANOSECONDS.timedWait(this, left);
                    } catch (InterruptedException interrupted) {
                        throw new AssertionError(interrupted);
                    }
                }
                int at = lines.get(next).indexOf(text);
                if (at >= 0) return lines.get(next).substring(at + text.length());
            }
        }

        synchronized String output() {
            return String.join("\n", lines);
        }

        private void read() {
            try (BufferedReader output = process.inputReader(StandardCharsets.UTF_8)) {
                for (String line = output.readLine(); line != null; line = output.readLine()) add(line);
            } catch (IOException failure) {
                add("(the output broke off: " + failure + ")");
            }
            synchronized (this) {
                ended = true;
                notifyAll();
            }
        }

        private synchronized void add(String line) {
            lines.add(line);
            notifyAll();
        }
    }
}
