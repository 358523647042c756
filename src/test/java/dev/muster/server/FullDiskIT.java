package dev.muster.server;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.muster.model.HostPort;
import dev.muster.service.store.Database;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import io.vertx.pgclient.SslMode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The data directory is on a small tmpfs, which is mounted only in the server's own namespace and goes with it. */
@Tag("backends")
class FullDiskIT {
    private static final List<String> UNSHARE = List.of("unshare", "--user", "--map-root-user", "--mount");
    private static final String READY = "Muster is ready at ";

    private final Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    private final Queue<Api.Answer> refusals = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean writing = new AtomicBoolean(true);
    private Process server;
    private Path output;
    private Path disk;
    private Api api;

    @BeforeEach
    void serve(@TempDir Path folder) throws Exception {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "Only Linux has mount namespaces.");
        Path mount = Files.createDirectory(folder.resolve("disk")).toRealPath();
        output = folder.resolve("output");
        var command = new ArrayList<>(UNSHARE);
        command.addAll(
                List.of("sh", "-c", "mount -t tmpfs -o size=160m tmpfs \"$0\" && exec \"$@\"", mount.toString()));
        command.addAll(MusterProcess.command(
                null, List.of("serve", "--data", mount + "/data", "--http", "127.0.0.1:0", "--grpc", "127.0.0.1:0")));
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("MUSTER_"));
        server = builder.start();
        disk = Path.of("/proc/" + server.pid() + "/root" + mount);
        eventually(() -> assertThat(output).content().contains(READY));
        api = new Api(read("server.address"), read("admin.token"));
    }

    @AfterEach
    void stop() throws InterruptedException {
        writing.set(false);
        if (server == null) return;
        List<ProcessHandle> offspring = server.descendants().toList();
        server.destroy();
        if (!server.waitFor(1, TimeUnit.MINUTES)) server.destroyForcibly();
        offspring.forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void nothingAcknowledgedIsLostAndTheServerRecoversByItself() throws Exception {
        CompletableFuture<Void> load = CompletableFuture.runAsync(this::write, task -> new Thread(task).start());
        assertTakesWrites();

        // Its log has room left, so PostgreSQL stays up and cannot extend its tables.
        fill();
        assertRefusesWrites();
        eventually(() -> assertThat(api.get("/readyz").status()).isEqualTo(503));
        Files.delete(disk.resolve("filler"));
        assertTakesWrites();

        // Without room for a new file of its log, it panics, cannot recover, and exits.
        List<String> pidFile = read("postgres/data/postmaster.pid").lines().toList();
        ProcessHandle postmaster =
                ProcessHandle.of(Long.parseLong(pidFile.get(0))).orElseThrow();
        var database = new Database(
                HostPort.parse("127.0.0.1:" + pidFile.get(3)),
                "postgres",
                "muster",
                read("postgres/password"),
                SslMode.DISABLE,
                null);
        fill();
        eventually(() -> {
            if (postmaster.isAlive())
                TestDatabase.sql(database, "select pg_logical_emit_message(true, 'test', ''), pg_switch_wal()");
            assertThat(postmaster.isAlive()).isFalse();
        });
        // What PostgreSQL frees as it exits is taken too.
        eventually(() -> {
            fill();
            assertThat(output).content().containsPattern("PostgreSQL did not start: .*disk of .* is full");
        });
        assertRefusesWrites();
        assertThat(api.get("/readyz").status()).isEqualTo(503);
        assertThat(api.get("/healthz").status()).isEqualTo(200);
        Files.delete(disk.resolve("filler"));
        assertTakesWrites();

        writing.set(false);
        load.get(2, TimeUnit.MINUTES);
        assertThat(api.list("secrets"))
                .extracting(secret -> secret.at("/metadata/name").asText())
                .containsAll(acknowledged);
        List<Long> revisions = api.events().stream()
                .map(event -> event.get("revision").asLong())
                .toList();
        assertThat(revisions).doesNotHaveDuplicates().isSorted().endsWith((long) revisions.size());
    }

    private void write() {
        var random = new Random(1);
        byte[] value = new byte[1000];
        for (int number = 0; writing.get(); number++) {
            random.nextBytes(value);
            String name = "s" + number;
            Api.Answer answer = api.post(
                    "namespaces/default/secrets",
                    "{\"metadata\": {\"name\": \"%s\"}, \"spec\": {\"data\": {\"key\": \"%s\"}}}"
                            .formatted(name, HexFormat.of().formatHex(value)));
            if (answer.status() == 201) acknowledged.add(name);
            else refusals.add(answer);
        }
    }

    private void assertTakesWrites() {
        int before = acknowledged.size();
        eventually(
                () -> assertThat(acknowledged.size()).as("acknowledged writes").isGreaterThan(before + 50));
        eventually(() -> assertThat(api.get("/readyz").status()).isEqualTo(200));
    }

    private void assertRefusesWrites() {
        int before = refusals.size();
        eventually(() -> assertThat(refusals.size()).as("refused writes").isGreaterThan(before + 20));
        for (Api.Answer refusal : refusals) {
            assertThat(refusal.status()).as(refusal.body()).isEqualTo(503);
            assertThat(refusal.headers().firstValue("Retry-After")).isPresent();
        }
    }

    private void fill() {
        try (OutputStream filler =
                Files.newOutputStream(disk.resolve("filler"), StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            for (byte[] block = new byte[1 << 16]; ; ) filler.write(block);
        } catch (IOException full) {
            assertThat(full).hasMessageContaining("No space left");
        }
    }

    private String read(String file) throws IOException {
        return Files.readString(disk.resolve("data").resolve(file)).strip();
    }
}
