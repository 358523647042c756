package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import dev.muster.service.store.Database;
import dev.muster.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupCommandsTest {
    private static final String KEY = "ab".repeat(32);

    @TempDir
    Path folder;

    @Test
    void onlyAWholeBackupBecomesTheFileAndOnlyABackupIsWrittenOver() throws IOException {
        byte[] whole = sample();
        Path file = folder.resolve("fleet.backup");
        try (var server = new ScriptedServer()) {
            var cli = new Cli(Map.of("MUSTER_SERVER", server.url(), "MUSTER_TOKEN", "secret"));
            server.on(
                    "/backup",
                    sending(whole, whole.length, whole.length),
                    sending(whole, 1000, whole.length),
                    sending(whole, 1000, 1000),
                    ScriptedServer.answer(200, "<html>"),
                    ScriptedServer.answer(503, "{'status': 503, 'detail': 'The store is away.'}"));
            assertThat(cli.run("backup", file.toString()).ok()).contains("Saved 6 resources");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                    .isEqualTo("rw-------");

            for (String cause : new String[] {"broke off", "cut short", "not a backup", "The store is away."})
                assertThat(cli.run("backup", file.toString()).failedWith(1)).contains(cause);
            assertThat(file).hasBinaryContent(whole);
            assertThat(folder.toFile().list()).containsExactly("fleet.backup");

            Path notes = Files.writeString(folder.resolve("notes"), "mine");
            assertThat(cli.run("backup", notes.toString()).failedWith(1)).contains("is not a backup");
            assertThat(cli.run("backup", folder.toString()).failedWith(1)).contains("is not a backup");
            assertThat(cli.run("backup", folder + "/no/file").failedWith(1)).contains("folder does not exist");
            assertThat(notes).hasContent("mine");
            cli.run("backup -").failedWith(2);
        }
    }

    @Test
    void theKeyIsCheckedBeforeAnythingChangesAndNoneIsLost() throws IOException {
        String file = Files.write(folder.resolve("fleet.backup"), sample()).toString();
        Path right = Files.writeString(folder.resolve("right.key"), KEY + "\n");
        Path wrong = Files.writeString(folder.resolve("wrong.key"), "cd".repeat(32));
        Path data = folder.resolve("data");
        Path installed = data.resolve("encryption.key");
        Database database = TestDatabase.create();
        var cli = new Cli(Map.of("MUSTER_DATABASE_URL", TestDatabase.url(database), "MUSTER_DATA", data.toString()));

        assertThat(cli.run("restore", file).failedWith(1)).contains("encryption.key does not exist", "--key");
        assertThat(cli.run("restore", file, "--key", wrong.toString()).failedWith(1))
                .contains("not the key of this backup");
        assertThat(cli.run("restore", file, "--key", folder + "/none").failedWith(1))
                .contains("does not exist");
        assertThat(cli.run("restore", right.toString()).failedWith(1)).contains("not a Muster backup");
        assertThat(cli.run("restore", file + "s").failedWith(1)).contains("does not exist");
        assertThat(data).doesNotExist();
        assertThat(TestDatabase.sql(database, "select nspname from pg_namespace where nspname like 'muster%'"))
                .isEmpty();

        Files.copy(wrong, Files.createDirectory(data).resolve(installed.getFileName()));
        assertThat(cli.run("restore", file).failedWith(1)).contains("is another key");
        Cli.Result keyless = cli.run("restore --without-key", file);
        assertThat(keyless.ok()).contains("Restored 6 resources").doesNotContain(database.password());
        assertThat(keyless.err()).contains("1 resource cannot be opened");

        assertThat(cli.run("restore", file, "--key", right.toString()).failedWith(1))
                .contains("--replace");
        assertThat(installed).hasSameTextualContentAs(wrong);
        cli.run("restore --replace", file, "--key", right.toString()).ok();
        assertThat(installed).hasContent(KEY);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(installed)))
                .isEqualTo("rw-------");
        assertThat(data.resolve("encryption.key.replaced-1")).hasSameTextualContentAs(wrong);
    }

    private static HttpHandler sending(byte[] bytes, int sent, int announced) {
        return exchange -> {
            exchange.sendResponseHeaders(200, announced);
            exchange.getResponseBody().write(bytes, 0, sent);
            exchange.getResponseBody().flush();
            // Only a handler that fails makes this server drop the connection.
            if (sent < announced) exchange.getResponseBody().close();
        };
    }

    private static byte[] sample() throws IOException {
        try (InputStream in = BackupCommandsTest.class.getResourceAsStream("/backups/format-1-schema-1.backup")) {
            return in.readAllBytes();
        }
    }
}
