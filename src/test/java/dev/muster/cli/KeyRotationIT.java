package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.service.store.Database;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class KeyRotationIT {
    private static final String FILES = """
            {apiVersion: muster/v1, kind: Secret, metadata: {name: db}, spec: {data: {password: one}}}
            ---
            {apiVersion: muster/v1, kind: ProviderConfig, metadata: {name: site}, spec: {proxy: {token: two}}}
            """;
    private static final String SEALED = "select sealed from muster.secrets";

    @TempDir
    Path folder;

    @Test
    void secretsOutliveARotationACrashInTheMiddleOfOneAndARestoreOfAnOlderBackup() throws IOException, SQLException {
        Database database = TestDatabase.create();
        String url = "database.url=" + TestDatabase.url(database);
        Path data = folder.resolve("data");
        Path keys = data.resolve("encryption.key");
        String backup = folder.resolve("before.backup").toString();
        var cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
        try (var server = MusterProcess.serve(data, url)) {
            cli.feed(FILES, "apply -f -").ok();
            cli.run("backup", backup).ok();
            Path first = Files.copy(keys, folder.resolve("first.key"));
            List<String> before = TestDatabase.sql(database, SEALED);

            killWhileResealing(server, database);
            server.restart();
            assertThat(TestDatabase.sql(database, SEALED)).containsExactlyInAnyOrderElementsOf(before);
            assertOpens(cli);

            Files.createDirectories(data.resolve("encryption.key.new/in-the-way"));
            assertThat(cli.run("rotate-encryption-key").failedWith(1)).contains("The key was not rotated");
            Files.delete(data.resolve("encryption.key.new/in-the-way"));

            Cli.Result rotated = cli.run("rotate-encryption-key");
            assertThat(rotated.ok()).containsPattern("is now [0-9a-f]{12}. 2 stored values encrypted anew");
            assertThat(rotated.err()).contains("Back up encryption.key again");
            assertThat(TestDatabase.sql(database, SEALED)).hasSize(2).doesNotContainAnyElementsOf(before);
            assertThat(keys).content().startsWith(Files.readString(first)).hasLineCount(3);
            assertThat(cli.run("audit --operation rotateEncryptionKey")
                            .ok()
                            .lines()
                            .skip(1))
                    .satisfiesExactly(
                            line -> assertThat(line).contains("Refused: Conflict"),
                            line -> assertThat(line).contains("admin", "Changed"));
            cli.run("backup", folder.resolve("after.backup").toString()).ok();
            server.kill();
            server.restart();
            assertOpens(cli);
            server.stop();

            Path stale = Files.createDirectory(folder.resolve("stale"));
            Files.copy(first, stale.resolve("encryption.key"));
            try (var refused = MusterProcess.start(
                    "serve",
                    "--data",
                    stale.toString(),
                    "--set",
                    url,
                    "--http",
                    "127.0.0.1:0",
                    "--grpc",
                    "127.0.0.1:0")) {
                assertThat(refused.awaitExit()).isEqualTo(1);
                assertThat(refused.output()).contains("this server's encryption.key does not have it", "--without-key");
            }
            assertThat(cli.run(
                                    "restore --replace --set",
                                    url,
                                    "--data",
                                    stale.toString(),
                                    folder.resolve("after.backup").toString())
                            .failedWith(1))
                    .contains("is another key");

            Cli.Result restored = cli.run("restore --replace --set", url, backup);
            restored.ok();
            assertThat(restored.err()).contains("from before a rotation");
            server.restart();
            assertOpens(cli);
            assertThat(cli.run("audit").ok()).contains("secret/db").doesNotContain("rotateEncryptionKey");
        }
    }

    /** A lock on one row holds the rotation in its transaction. */
    private static void killWhileResealing(MusterProcess server, Database database) throws SQLException {
        try (Connection holder = database.dataSource().getConnection()) {
            holder.setAutoCommit(false);
            holder.createStatement().execute("select from muster.secrets order by ctid desc limit 1 for update");
            Api api = server.api();
            var rotation = CompletableFuture.supplyAsync(() -> api.send("POST", "encryption-key/rotate", null));
            eventually(() -> assertThat(
                            TestDatabase.sql(
                                    database,
                                    "select query from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()"))
                    .anyMatch(query -> query.startsWith("update secrets")));
            server.kill();
            assertThatThrownBy(rotation::join).hasCauseInstanceOf(UncheckedIOException.class);
        }
    }

    private static void assertOpens(Cli cli) {
        assertThat(cli.feed(FILES, "plan --exit-code -f -").ok()).contains("Nothing would change.");
    }
}
