package dev.muster.service.store;

import static dev.muster.service.store.StoreClient.instance;
import static dev.muster.service.store.StoreClient.instances;
import static dev.muster.service.store.StoreClient.problem;
import static dev.muster.service.store.StoreClient.value;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.TestDatabase.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bus.BackupBus;
import dev.muster.bus.Empty;
import dev.muster.bus.StoreBus;
import dev.muster.format.Json;
import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import dev.muster.model.Key;
import dev.muster.model.Resource;
import dev.muster.model.Secret;
import dev.muster.service.store.BackupFormat.Head;
import dev.muster.service.store.BackupFormat.Table;
import dev.muster.testing.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
    private static final Vault VAULT = new Vault("ab".repeat(32));
    private static final String SNAPSHOTS =
            "select pid from pg_stat_activity where application_name = 'muster-backup' and datname = current_database()";

    @TempDir
    Path folder;

    @Test
    void aBackupIsOfOneMomentWhileWritesGoOnAndItsFeedCannotBeMistakenForTheOld() throws Exception {
        List<? extends Resource> saved = instances(3000);
        Database target = TestDatabase.create();
        StoreBus.Tenure before;
        long lastIssued;
        try (var store = serving(Duration.ofHours(1))) {
            before = store.takeOver();
            store.save(saved);
            long ticket = value(store.ask(BackupBus.OPEN, Empty.VALUE));
            var bytes = new ByteArrayOutputStream();
            for (boolean last = false; !last; ) {
                store.save(List.of(instance("late-" + store.revision)));
                BackupBus.Piece piece = store.ask(BackupBus.READ, ticket);
                bytes.writeBytes(piece.bytes().getBytes());
                last = piece.last();
            }
            lastIssued = store.revision;
            eventually(() -> assertThat(sql(store.database, SNAPSHOTS)).isEmpty());
            Restore.into(target, file(bytes.toByteArray()), false, true);
        }
        assertThat(Long.parseLong(sql(target, "select epoch from muster.state").get(0)))
                .isGreaterThan(before.epoch());

        try (var store = new StoreClient(target)) {
            StoreBus.Tenure after = store.takeOver();
            assertThat(after.installation()).isEqualTo(before.installation());
            assertThat(after.snapshot().resources()).containsExactlyInAnyOrderElementsOf(saved);
            store.save(instances(3100).subList(3000, 3100));
            for (long old : List.of(0L, 2999L, 3000L, lastIssued))
                assertThat(problem(store.ask(StoreBus.EVENTS, events(old, 1))).code())
                        .isEqualTo(ErrorCode.REVISION_GONE);
            long restored = after.snapshot().revision();
            assertThat(value(store.ask(StoreBus.EVENTS, events(restored - 1, 2)))
                            .items())
                    .containsExactly(
                            StoreClient.event(restored, instance("web-002999")),
                            StoreClient.event(restored + 1, instance("web-003000")));
            assertThat(restored).as("a number that JavaScript holds exactly").isLessThan(1L << 53);
        }
    }

    @Test
    void snapshotsAreBoundedAndOneThatNobodyReadsIsEnded() {
        try (var store = serving(Duration.ofHours(1))) {
            long first = value(store.ask(BackupBus.OPEN, Empty.VALUE));
            long second = value(store.ask(BackupBus.OPEN, Empty.VALUE));
            assertThat(problem(store.ask(BackupBus.OPEN, Empty.VALUE)).code()).isEqualTo(ErrorCode.OVERLOADED);
            store.ask(BackupBus.CLOSE, first);
            eventually(() -> assertThat(sql(store.database, SNAPSHOTS)).hasSize(1));

            sql(store.database, SNAPSHOTS.replace("select pid", "select pg_terminate_backend(pid, 10000)"));
            assertThatThrownBy(() -> store.ask(BackupBus.READ, second)).isInstanceOf(IllegalStateException.class);
            value(store.ask(BackupBus.OPEN, Empty.VALUE));
            value(store.ask(BackupBus.OPEN, Empty.VALUE));
        }
        try (var store = serving(Duration.ofMillis(50))) {
            long ticket = value(store.ask(BackupBus.OPEN, Empty.VALUE));
            eventually(() -> assertThat(sql(store.database, SNAPSHOTS)).isEmpty());
            assertThatThrownBy(() -> store.ask(BackupBus.READ, ticket)).hasMessageContaining("has ended");
        }
    }

    @Test
    void theFirstFormatKeepsOpening() throws Exception {
        BackupFile backup = file(firstFormat());
        assertThat(backup.wasMadeWith(VAULT)).isTrue();
        assertThat(backup.wasMadeWith(new Vault("cd".repeat(32)))).isFalse();
        Database target = TestDatabase.create();
        Restore.into(target, backup, false, true);

        try (var store = new StoreClient(target)) {
            List<Resource> resources = store.takeOver().snapshot().resources();
            assertThat(resources)
                    .extracting(resource -> resource.metadata().name())
                    .contains("east", "web", "db");
            assertThat(resources)
                    .filteredOn(Secret.class::isInstance)
                    .singleElement()
                    .satisfies(secret -> assertThat(new String(Json.reveal(secret), StandardCharsets.UTF_8))
                            .contains("hunter2"));
            List<Event> events =
                    value(store.ask(StoreBus.EVENTS, events(null, 1000))).items();
            assertThat(events).hasSize((int) backup.events());
            assertThat(events.get(events.size() - 1).revision()).isEqualTo(store.revision);
        }
    }

    @Test
    void everyCutAndEveryChangedByteIsNoticed() throws IOException {
        byte[] whole = firstFormat();
        for (int at = 0; at < whole.length; at += at < 200 || at > whole.length - 100 ? 1 : 17) {
            byte[] cut = Arrays.copyOf(whole, at);
            assertThatThrownBy(() -> file(cut))
                    .isInstanceOf(BackupRefusal.class)
                    .hasMessageContaining(at < 16 ? "not a Muster backup" : "cut short");
            byte[] changed = whole.clone();
            changed[at] ^= (byte) (1 << at % 8);
            assertThatThrownBy(() -> file(changed)).isInstanceOf(BackupRefusal.class);
        }
        assertThatThrownBy(() -> file(Arrays.copyOf(whole, whole.length + 1))).hasMessageContaining("after its end");
        whole[14] = '2';
        assertThatThrownBy(() -> file(whole)).hasMessageContainingAll("backup format 2", "newer Muster");
    }

    @Test
    void aRefusalOrAFailureLeavesTheDatabaseAsItWas() throws Exception {
        Database target = TestDatabase.create();
        BackupFile good = file(firstFormat());
        try (var store = new StoreClient(target)) {
            store.takeOver();
            store.save(List.of(instance("mine")));
            assertThatThrownBy(() -> Restore.into(target, good, true, true)).hasMessageContaining("Stop every server");
        }
        sql(target, "update muster.state set epoch = 8e15, revision = 7e15");
        assertThatThrownBy(() -> Restore.into(target, good, false, true))
                .hasMessageContainingAll("1 resource", "--replace");

        var events = new Table("events", List.of("revision", "kind", "namespace", "name", "document"));
        var odd = new Table("state\" from stdin; drop schema muster cascade; --", List.of("x"));
        assertThatThrownBy(() -> Restore.into(target, made(Schema.VERSION + 1, events, ""), true, true))
                .hasMessageContainingAll("schema version " + (Schema.VERSION + 1), "newer Muster");
        assertThatThrownBy(() -> Restore.into(target, made(1, odd, ""), true, true))
                .hasMessageContaining("unknown");
        assertThatThrownBy(() ->
                        Restore.into(target, made(1, new Table("events", List.of("revision) --")), ""), true, true))
                .hasMessageContaining("other columns");
        assertThatThrownBy(() -> Restore.into(target, made(1, events, ""), true, true))
                .hasMessageContaining("lacks the table");
        assertThatThrownBy(() -> Restore.into(target, made(1, events, "one\n"), true, true))
                .hasMessageContainingAll("invalid input", "as it was");
        sql(target, "create view public.report as select name from muster.resources");
        assertThatThrownBy(() -> Restore.into(target, good, true, true)).hasMessageContainingAll("depend", "as it was");
        assertThat(sql(target, "select name from public.report")).containsExactly("mine");
        assertThat(sql(target, "select nspname from pg_namespace where nspname like 'muster%'"))
                .containsExactly("muster");
        sql(target, "drop view public.report");

        sql(target, "create schema %1$s; create table %1$s.state (left_by_a_crash int)".formatted(Restore.DRAFT));
        Restore.into(target, good, true, true);
        assertThat(sql(target, "select name from muster.resources"))
                .contains("web")
                .doesNotContain("mine");
        assertThat(
                        sql(
                                target,
                                "select epoch > 8e15 and (select min(revision) from muster.events) - 1 > 7e15 from muster.state"))
                .containsExactly("t");

        sql(target, "update muster.flyway_schema_history set version = '999' where version = '1'");
        assertThatThrownBy(() -> Restore.into(target, good, true, true)).hasMessageContaining("schema version 999");
    }

    @Test
    void tablesOfAnyShapeAreCoveredButNotThoseOfRunningState() throws Exception {
        String more = """
                set search_path = muster;
                create table "z ""parent\"\"" (id bigint generated always as identity primary key, raw bytea, tags text[], at timestamptz);
                create table a_child (parent bigint references "z ""parent\"\"", note text, size int generated always as (length(note)) stored);
                drop table if exists lease;
                create table lease (holder text);""";
        Database source = TestDatabase.create();
        Database target = TestDatabase.create();
        try (var store = new StoreClient(source)) {
            store.takeOver();
            store.save(List.of(instance(new Key("default", "web"), "web", "east", Map.of("a", "b"))));
        }
        Schema.migrate(target, Database.SCHEMA, Schema.VERSION);
        sql(target, more);
        sql(source, more + """
                insert into "z ""parent\"\"" (raw, tags, at) values ('\\x00ff', '{"a,b",null}', now());
                insert into a_child values (1, E'\\\\.\\n\\t\\\\N é 😀'), (1, null), (1, repeat(md5('x'), 100000));
                insert into lease values ('me')""");

        var bytes = new ByteArrayOutputStream();
        Export export = Export.begin(source, VAULT);
        while (!export.isOver()) bytes.writeBytes(export.next());
        export.end();
        try (Tables tables = Tables.connect(target, "test")) {
            Import.load(file(bytes.toByteArray()), tables);
        }

        String parent = "muster.\"z \"\"parent\"\"\"";
        for (String table : List.of(parent, "muster.a_child", "muster.resources", "muster.events", "muster.state")) {
            String rows = "select md5(t::text) from %s t order by 1".formatted(table);
            assertThat(sql(target, rows)).as(table).isNotEmpty().isEqualTo(sql(source, rows));
        }
        assertThat(sql(target, "select * from muster.lease")).isEmpty();
        assertThat(sql(target, "insert into %s default values returning id".formatted(parent)))
                .containsExactly("2");
        assertThatThrownBy(() -> sql(target, "insert into muster.a_child values (9)"))
                .hasMessageContaining("foreign key");
    }

    private static StoreClient serving(Duration patience) {
        var store = new StoreClient(TestDatabase.create());
        await(store.vertx.deployVerticle(new BackupVerticle(store.database, VAULT, patience)));
        return store;
    }

    private static StoreBus.EventQuery events(Long after, int limit) {
        return new StoreBus.EventQuery(after, limit, null, null, null);
    }

    /** A server with the key of {@link #VAULT} wrote it. It is never to be made anew. */
    private static byte[] firstFormat() throws IOException {
        try (InputStream in = BackupTest.class.getResourceAsStream("/backups/format-1-schema-1.backup")) {
            return in.readAllBytes();
        }
    }

    private BackupFile made(int schema, Table table, String rows) throws IOException {
        var frames = new FrameWriter();
        frames.frame(BackupFormat.HEAD, new Head(schema, Instant.EPOCH, "", 0)::write);
        frames.frame(BackupFormat.TABLE, table::write);
        frames.rows(rows.getBytes(StandardCharsets.UTF_8));
        frames.frame(BackupFormat.COUNT, out -> out.writeLong(rows.lines().count()));
        frames.end();
        return file(frames.take());
    }

    private BackupFile file(byte[] bytes) throws IOException {
        return BackupFile.check(Files.write(Files.createTempFile(folder, "", ".backup"), bytes));
    }
}
