package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.model.HostPort;
import dev.muster.service.store.Database;
import io.vertx.pgclient.SslMode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A PostgreSQL of the server's own: durable, on loopback, and behind a password from its first moment. It is started
 * again if it dies. The programs are zonky's; its launcher is not used, because that one starts without a password.
 */
public final class EmbeddedDatabase implements AutoCloseable {
    private static final String USER = "muster";
    private static final String DRAFT = "creating-";
    private static final int ATTEMPTS = 4;
    private static final long LONGEST_PAUSE_SECONDS = 4;
    private static final int ATTEMPTS_PER_WARNING = 15;
    private static final String TUNING = """

            # Muster's defaults. Durability and the address are set on the command line, and cannot be changed here.
            shared_buffers = 48MB
            wal_buffers = 8MB
            max_connections = 50
            max_wal_size = 2GB
            max_logical_replication_workers = 0
            max_parallel_workers_per_gather = 0
            autovacuum_max_workers = 1
            log_checkpoints = off
            log_min_error_statement = panic
            """;
    private static final Logger LOG = LoggerFactory.getLogger(EmbeddedDatabase.class);

    private final Postmaster postmaster;
    private final Database database;
    private Process process;
    private boolean closed;

    private EmbeddedDatabase(Postmaster postmaster, Database database, Process process) {
        this.postmaster = postmaster;
        this.database = database;
        this.process = process;
    }

    /** The caller must have the directory to itself: a PostgreSQL that runs there is taken for an orphan, and stopped. */
    public static EmbeddedDatabase start(Path directory) throws InterruptedException {
        try {
            Path home = PrivateFiles.directory(directory);
            Path data = home.resolve("data");
            Path passwordFile = home.resolve("password");
            if (Files.exists(data) && !Files.exists(passwordFile)) {
                throw new StartFailure("The embedded database's password file %s is missing. Restore it from a backup."
                        .formatted(passwordFile));
            }
            String password = PrivateFiles.secret(passwordFile);
            PostgresPrograms programs = PostgresPrograms.unpack(home);
            discardDrafts(home);
            if (!Files.exists(data)) create(programs, home, data, passwordFile);
            EmbeddedDatabase started = launch(new Postmaster(programs, data, home.resolve("postgres.log")), password);
            started.watch();
            return started;
        } catch (IOException failure) {
            throw new StartFailure(
                    "The embedded PostgreSQL in %s did not start: %s. Mend that, or set database.url to use another."
                            .formatted(directory, PrivateFiles.describe(failure)),
                    failure);
        }
    }

    public Database database() {
        return database;
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        try {
            postmaster.stop(process.toHandle());
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** The database gets its name only when it is whole, so a first start that was killed leaves only a draft. */
    private static void create(PostgresPrograms programs, Path home, Path data, Path passwordFile)
            throws IOException, InterruptedException {
        Path draft = Files.createTempDirectory(home, DRAFT);
        programs.run(
                "initdb",
                "--pgdata=" + draft,
                "--username=" + USER,
                "--pwfile=" + passwordFile,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C",
                "--data-checksums",
                "--no-instructions");
        Files.writeString(draft.resolve("postgresql.conf"), TUNING, StandardOpenOption.APPEND, StandardOpenOption.SYNC);
        DurableFiles.publish(draft, data);
    }

    private static void discardDrafts(Path home) throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(home, DRAFT + "*")) {
            for (Path draft : drafts) {
                try {
                    DurableFiles.deleteTree(draft);
                } catch (IOException stillWritten) {
                    LOG.debug("{} is left for the next start", draft, stillWritten);
                }
            }
        }
    }

    /** Another program may take the port first, and the sessions of a crashed PostgreSQL take a moment to end. */
    private static EmbeddedDatabase launch(Postmaster postmaster, String password)
            throws IOException, InterruptedException {
        for (int attempt = 1; ; attempt++) {
            var address = new HostPort("127.0.0.1", freePort());
            try {
                var database = new Database(address, "postgres", USER, password, SslMode.DISABLE, null);
                return new EmbeddedDatabase(postmaster, database, postmaster.start(address.port()));
            } catch (IOException failure) {
                if (attempt == ATTEMPTS) throw failure;
                Thread.sleep(250L << attempt);
            }
        }
    }

    private static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private synchronized void watch() {
        process.onExit().thenRun(() -> restartSoon(0)).exceptionally(bug -> {
            LOG.error("The embedded PostgreSQL is no longer watched", bug);
            return null;
        });
    }

    /** The pauses stay short, so that writes resume soon after the cause, such as a full disk, is mended. */
    private void restartSoon(int failures) {
        CompletableFuture.delayedExecutor(Math.min(LONGEST_PAUSE_SECONDS, failures + 1L), TimeUnit.SECONDS)
                .execute(() -> restart(failures));
    }

    private synchronized void restart(int failures) {
        if (closed) return;
        try {
            if (failures == 0) LOG.warn("The embedded PostgreSQL has stopped. Starting it again.");
            process = postmaster.start(database.address().port());
            LOG.info("The embedded PostgreSQL runs again.");
            watch();
        } catch (IOException failure) {
            if (failures % ATTEMPTS_PER_WARNING == 0)
                LOG.warn(
                        "The embedded PostgreSQL did not start: {}. Muster keeps trying.",
                        PrivateFiles.describe(failure));
            restartSoon(failures + 1);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
