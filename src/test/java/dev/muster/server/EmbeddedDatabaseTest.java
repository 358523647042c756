package dev.muster.server;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.TestDatabase.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.service.store.Database;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedDatabaseTest {
    private static Path home;

    /** The first start finds what a killed one left, under a path that is long and has spaces. */
    @BeforeAll
    static void create(@TempDir Path temporary) throws Exception {
        home = temporary.resolve("a long name with spaces ".repeat(6) + "and 'quotes'");
        Path draft = Files.createDirectories(home.resolve("creating-123"));
        Files.writeString(draft.resolve("PG_VERSION"), "17");
        try (var first = EmbeddedDatabase.start(home)) {
            sql(first.database(), "create table kept (word text); insert into kept values ('first')");
        }
        assertThat(draft).doesNotExist();
    }

    @Test
    void itIsDurableWhateverItsFilesSay() throws Exception {
        Files.writeString(
                home.resolve("data/postgresql.auto.conf"),
                "fsync = off\nsynchronous_commit = off\nfull_page_writes = off\n",
                StandardOpenOption.APPEND);
        try (var embedded = EmbeddedDatabase.start(home)) {
            assertThat(
                            sql(
                                    embedded.database(),
                                    "select setting from pg_settings where name in ('fsync', 'synchronous_commit', 'full_page_writes')"))
                    .containsExactly("on", "on", "on");
            assertThat(sql(embedded.database(), "select word from kept")).contains("first");
        }
    }

    @Test
    void itTakesOnlyItsPasswordAndOnlyOnLoopback() throws Exception {
        try (var embedded = EmbeddedDatabase.start(home)) {
            Database right = embedded.database();
            var wrong = new Database(right.address(), right.name(), right.user(), "guess", right.sslMode(), null);

            assertThatThrownBy(() -> sql(wrong, "select 1")).hasMessageContaining("password authentication failed");
            assertThat(sql(right, "select distinct auth_method from pg_hba_file_rules"))
                    .containsExactly("scram-sha-256");
            assertThat(sql(right, "show listen_addresses")).containsExactly("127.0.0.1");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("password"))))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void itIsStartedAgainWhenItDies() throws Exception {
        try (var embedded = EmbeddedDatabase.start(home)) {
            sql(embedded.database(), "insert into kept values ('before the crash')");
            ProcessHandle killed = postmaster();
            killed.destroyForcibly();

            eventually(() -> assertThat(postmaster()).isNotEqualTo(killed));
            eventually(() -> assertThat(sql(embedded.database(), "select word from kept"))
                    .contains("before the crash"));
        }
        assertThat(home.resolve("data/postmaster.pid")).doesNotExist();
    }

    @Test
    void anotherProgramWithTheOldPidIsLeftAlone() throws Exception {
        Process bystander = new ProcessBuilder("cat").start();
        try {
            Files.writeString(home.resolve("data/postmaster.pid"), bystander.pid() + "\n");
            try (var embedded = EmbeddedDatabase.start(home)) {
                assertThat(sql(embedded.database(), "select word from kept")).contains("first");
                assertThat(bystander.isAlive()).isTrue();
            }
        } finally {
            bystander.destroy();
        }
    }

    @Test
    void aLostPasswordIsNotReplacedByOneThatCannotWork(@TempDir Path other) throws Exception {
        Files.createDirectory(other.resolve("data"));

        assertThatThrownBy(() -> EmbeddedDatabase.start(other)).hasMessageContaining("password is missing");
    }

    private static ProcessHandle postmaster() throws IOException {
        return ProcessHandle.of(Long.parseLong(
                        Files.readAllLines(home.resolve("data/postmaster.pid")).get(0)))
                .orElseThrow();
    }
}
