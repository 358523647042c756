package dev.muster.service.store;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bus.AuditBus;
import dev.muster.bus.StoreBus;
import dev.muster.model.AuditRecord;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Origin;
import dev.muster.testing.TestDatabase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("backends")
class AuditStoreTest {
    private static final Origin ORIGIN = new Origin(Origin.Way.REST, "127.0.0.1", "apply");
    private static final Instant NOW = Instant.parse("2001-02-03T04:05:06.789Z");

    private static final String FOREVER = "audit.keepFor=876000h";

    private final Database database = TestDatabase.create();

    @Test
    void aChangeAndItsRecordAreStoredTogetherOrNotAtAll() {
        try (var store = new StoreClient(database, FOREVER)) {
            store.takeOver();
            commit(store, "kept");
            TestDatabase.sql(database, "alter table muster.audit_changes add check (names <> 'lost')");
            assertThatThrownBy(() -> commit(store, "lost")).hasMessageContaining("check");

            store.takeOver();
            TestDatabase.sql(database, "update muster.state set epoch = epoch + 1");
            assertThatThrownBy(() -> commit(store, "fenced")).hasMessageContaining("is over");

            assertThat(TestDatabase.sql(database, "select name from muster.resources"))
                    .containsExactly("kept");
            assertThat(all(store, null, null, 10)).containsExactly(change(NOW, "default", "kept"));
        }
    }

    @Test
    void pagesOfAnySizeGiveChangesAndRefusalsOnceAndNewestFirst() {
        try (var store = new StoreClient(database, FOREVER)) {
            var expected = new ArrayList<AuditRecord>();
            for (int i = 0; i < 30; i++) {
                AuditRecord record = i % 3 == 0
                        ? refusal(NOW.plusMillis(i), "n" + i)
                        : change(NOW.plusMillis(i), i % 2 == 0 ? "shop" : "lab", "n" + i);
                if (i % 3 == 0) AuditBus.REFUSED.publish(store.vertx.eventBus(), record);
                else store.ask(AuditBus.RECORD, List.of(record));
                expected.add(0, record);
            }
            for (int limit : List.of(1, 7, 30, 100))
                assertThat(all(store, null, null, limit)).isEqualTo(expected);
            assertThat(all(store, Set.of("lab"), null, 4))
                    .isEqualTo(expected.stream()
                            .filter(record -> "lab".equals(record.namespace()))
                            .toList());
            assertThat(all(store, Set.of(), null, 4)).isEmpty();
            assertThat(all(store, null, "'; drop table audit_changes; --\0", 4)).isEmpty();
        }
    }

    @Test
    void aLargeCommitTakesFewRowsAndIsReadRecordByRecord() {
        try (var store = new StoreClient(database, FOREVER)) {
            store.takeOver();
            var records = new ArrayList<AuditRecord>();
            for (int i = 0; i < 260; i++) records.add(change(NOW, i < 250 ? "shop" : "lab", "n" + i));
            store.ask(
                    StoreBus.COMMIT,
                    new StoreBus.Commit(
                            store.epoch, StoreClient.saving(List.of(), 0), List.of(), List.copyOf(records)));
            Collections.reverse(records);

            assertThat(TestDatabase.sql(database, "select id from muster.audit_changes"))
                    .hasSize(4);
            for (int limit : List.of(5, 33, 1000))
                assertThat(all(store, null, null, limit)).isEqualTo(records);
            assertThat(all(store, null, "n7", 10)).containsExactly(change(NOW, "shop", "n7"));
        }
    }

    @Test
    void aSearchGoesOnPastAsManyRowsAsOnePageMayTry() {
        try (var store = new StoreClient(database, FOREVER)) {
            store.ask(AuditBus.RECORD, List.of(change(NOW.minusSeconds(9), "shop", "rare")));
            AuditBus.REFUSED.publish(store.vertx.eventBus(), refusal(NOW.minusSeconds(10), "rare"));
            fill("audit_changes", AuditSearch.TRIES + 5, "now()");

            assertThat(all(store, null, "rare", 10))
                    .map(AuditRecord::outcome)
                    .containsExactly(AuditRecord.Result.CREATED, AuditRecord.Result.REFUSED);
        }
    }

    @Test
    void recordsGoByAgeOrNumberAndRefusalsDisplaceNoChange() {
        new StoreClient(database).close();
        fill("audit_changes", 3, "now() - interval '91 days'");
        fill("audit_changes", 8, "now() - interval '89 days'");
        fill("audit_refusals", 12_000, "now()");

        try (var store = new StoreClient(database, "audit.keepChanges=20", "audit.keepRefusals=10")) {
            eventually(() -> assertThat(all(store, null, null, 100)).hasSize(18));
            assertThat(TestDatabase.sql(database, "select count(*) from muster.audit_changes"))
                    .containsExactly("8");
        }
    }

    private void fill(String table, int rows, String time) {
        boolean refusals = table.endsWith("refusals");
        TestDatabase.sql(
                database,
                "insert into muster.%s (time, way, outcome%s) select %s, 'rest', %s from generate_series(1, %d)"
                        .formatted(
                                table,
                                refusals ? ", code, count" : "",
                                time,
                                refusals ? "'Refused', 'Invalid', 1" : "'Changed'",
                                rows));
    }

    private static void commit(StoreClient store, String name) {
        store.ask(
                StoreBus.COMMIT,
                new StoreBus.Commit(
                        store.epoch,
                        StoreClient.saving(List.of(StoreClient.instance(name)), store.revision),
                        List.of(),
                        List.of(change(NOW, "default", name))));
        store.revision++;
    }

    private static AuditRecord change(Instant time, String namespace, String name) {
        return AuditRecord.accepted(
                time,
                "admin",
                ORIGIN,
                AuditRecord.Target.of(Kind.INSTANCE, new Key(namespace, name)),
                AuditRecord.Result.CREATED);
    }

    private static AuditRecord refusal(Instant time, String name) {
        return AuditRecord.refused(
                time, null, ORIGIN, AuditRecord.Target.of(Kind.SCHEDULER, Key.global(name)), ErrorCode.UNAUTHENTICATED);
    }

    private static List<AuditRecord> all(StoreClient store, Set<String> within, String name, int limit) {
        var records = new ArrayList<AuditRecord>();
        String cursor = null;
        do {
            AuditBus.Page page = StoreClient.value(store.ask(
                    AuditBus.LIST,
                    new AuditBus.Query(
                            within, null, null, null, null, null, null, name, null, null, null, limit, cursor)));
            assertThat(page.items().size()).isLessThanOrEqualTo(limit);
            records.addAll(page.items());
            cursor = page.next();
        } while (cursor != null);
        return records;
    }
}
