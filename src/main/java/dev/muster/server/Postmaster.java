package dev.muster.server;

import dev.muster.model.Bytes;
import dev.muster.model.Spelling;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** Starts and stops the PostgreSQL process of one database directory. The caller must have that directory to itself. */
final class Postmaster {
    /** On the command line, these outrank every configuration file. */
    private static final List<String> FIXED = List.of(
            "fsync=on",
            "synchronous_commit=on",
            "full_page_writes=on",
            "listen_addresses=127.0.0.1",
            // A socket's path may be only about a hundred bytes long.
            "unix_socket_directories=");

    private static final Duration STARTING = Duration.ofMinutes(10);
    private static final Duration STOPPING = Duration.ofMinutes(1);
    private static final int STATUS_LINE = 7;

    /** Recovery needs a file of the write-ahead log, of 16 MiB, and some room for the tables. */
    private static final long LEAST_FREE = 32 * Bytes.MIB;

    private final PostgresPrograms programs;
    private final Path data;
    private final Path log;
    private final Path pidFile;
    private boolean lastStartFailed;

    Postmaster(PostgresPrograms programs, Path data, Path log) {
        this.programs = programs;
        this.data = data;
        this.log = log;
        this.pidFile = data.resolve("postmaster.pid");
    }

    /** Returns when it takes connections, which after a crash is when it has replayed its log. */
    Process start(int port) throws IOException, InterruptedException {
        stopOrphan();
        // Attempts that fail must not push out the log that says why it stopped.
        if (lastStartFailed) Files.deleteIfExists(log);
        else if (Files.exists(log))
            Files.move(log, log.resolveSibling(log.getFileName() + ".1"), StandardCopyOption.REPLACE_EXISTING);
        lastStartFailed = true;
        var arguments = new ArrayList<>(List.of("-D", data.toString(), "-p", Integer.toString(port)));
        FIXED.forEach(setting -> arguments.addAll(List.of("-c", setting)));
        Process process = programs.command("postgres", arguments.toArray(String[]::new))
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        try {
            awaitReady(process);
            lastStartFailed = false;
            return process;
        } catch (IOException | InterruptedException failure) {
            process.destroy();
            throw failure;
        }
    }

    /** A fast shutdown: sessions are ended, and a checkpoint is written. */
    void stop(ProcessHandle process) throws IOException, InterruptedException {
        if (!isPostmaster(process)) return;
        try {
            programs.run("pg_ctl", "kill", "INT", Long.toString(process.pid()));
        } catch (IOException failure) {
            if (isPostmaster(process)) throw failure;
        }
        long deadline = System.nanoTime() + STOPPING.toNanos();
        while (isPostmaster(process)) {
            if (System.nanoTime() > deadline) {
                throw new IOException(
                        "process %d has not stopped after %s".formatted(process.pid(), Spelling.of(STOPPING)));
            }
            Thread.sleep(10);
        }
    }

    private void awaitReady(Process process) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + STARTING.toNanos();
        while (!isReady(process)) {
            if (process.waitFor(10, TimeUnit.MILLISECONDS)) throw new IOException(whyItExited(process));
            if (System.nanoTime() > deadline) throw new IOException("it is not ready after " + Spelling.of(STARTING));
        }
    }

    /** On a full disk, PostgreSQL cannot even write down what is wrong. */
    private String whyItExited(Process process) throws IOException {
        String said = PostgresPrograms.complaints(new String(Files.readAllBytes(log), StandardCharsets.UTF_8));
        String cause = said.isEmpty() ? "it exited with status " + process.exitValue() : said;
        long free = data.toFile().getUsableSpace();
        return free >= LEAST_FREE || !Files.isDirectory(data)
                ? cause
                : "the disk of %s is full, with %d MiB free (%s)".formatted(data, free / Bytes.MIB, cause);
    }

    private boolean isReady(Process process) throws IOException {
        List<String> lines = pidFileLines();
        return lines.size() > STATUS_LINE
                && lines.get(0).equals(Long.toString(process.pid()))
                && lines.get(STATUS_LINE).strip().equals("ready");
    }

    /**
     * PostgreSQL outlives a server that was killed. After a reboot its pid may be another program's, which is left
     * alone. Without the file, PostgreSQL still refuses to start while any of its old processes uses the shared memory.
     */
    private void stopOrphan() throws IOException, InterruptedException {
        List<String> lines = pidFileLines();
        if (!lines.isEmpty() && lines.get(0).matches("[0-9]{1,10}")) {
            Optional<ProcessHandle> named = ProcessHandle.of(Long.parseLong(lines.get(0)));
            if (named.isPresent()) stop(named.get());
        }
        Files.deleteIfExists(pidFile);
    }

    /** A process that has exited but is not yet reaped has no command line. */
    private boolean isPostmaster(ProcessHandle process) {
        return process.info().commandLine().orElse("").contains("postgres -D " + data + " -p ");
    }

    private List<String> pidFileLines() throws IOException {
        try {
            return Files.readAllLines(pidFile, StandardCharsets.ISO_8859_1);
        } catch (NoSuchFileException notRunning) {
            return List.of();
        }
    }
}
