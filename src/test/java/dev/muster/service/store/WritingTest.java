package dev.muster.service.store;

import static dev.muster.service.store.StoreClient.cluster;
import static dev.muster.service.store.StoreClient.instance;
import static dev.muster.service.store.StoreClient.instances;
import static dev.muster.service.store.StoreClient.problem;
import static dev.muster.service.store.StoreClient.saving;
import static dev.muster.service.store.StoreClient.value;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.TestDatabase.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bus.StoreBus;
import dev.muster.bus.StoreBus.Commit;
import dev.muster.bus.StoreBus.Lookup;
import dev.muster.bus.StoreBus.Receipt;
import dev.muster.bus.StoreBus.Tenure;
import dev.muster.core.Reply;
import dev.muster.core.Snapshot;
import dev.muster.core.Writes;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Metadata;
import dev.muster.model.Profile;
import dev.muster.model.Purview;
import dev.muster.model.Resources;
import dev.muster.model.Summary;
import dev.muster.testing.TestDatabase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class WritingTest {
    private final Database database = TestDatabase.create();
    private final StoreClient store = new StoreClient(database);
    private final Tenure first = store.takeOver();

    @AfterEach
    void close() {
        store.close();
    }

    @Test
    void aTakeoverLoadsWhatWasCommitted() {
        assertThat(first.snapshot()).isEqualTo(Snapshot.EMPTY);
        assertThat(store.ask(StoreBus.SUMMARY, Purview.ALL)).isEqualTo(Summary.EMPTY);
        var announced = new CopyOnWriteArrayList<Long>();
        await(StoreBus.COMMITTED.listen(store.vertx.eventBus(), announced::add));
        Profile owed = cluster("owed").profile().removedAt(7);
        Profile settled = cluster("settled").profile().removedAt(8);
        Instance reborn = instance(new Key("default", "a"), "other", "west", Map.of("tier", "edge"));
        var summary =
                new Summary(Map.of("Ready", 1L), Map.of(), Map.of("Scheduled", 1L), new Summary.Hold(true, "why"));

        store.save(List.of(instance("a"), instance("b"), cluster("b")));
        store.commit(new Writes(List.of(), List.of(), List.of(), List.of(owed, settled), List.of(), Summary.EMPTY));
        store.commit(new Writes(
                List.of(new Writes.Saved(reborn, instance("a"))),
                List.of(new Writes.Removal(Kind.INSTANCE, new Key("default", "b"))),
                List.of(StoreClient.event(4, reborn)),
                List.of(),
                List.of(settled.cluster().key(), new Key("default", "never-stored")),
                summary));

        Tenure second = store.takeOver();
        assertThat(second.installation()).isEqualTo(first.installation());
        assertThat(second.epoch()).isGreaterThan(first.epoch());
        assertThat(second.snapshot()).isEqualTo(new Snapshot(4, List.of(cluster("b"), reborn), List.of(owed)));
        assertThat(store.ask(StoreBus.SUMMARY, Purview.ALL)).isEqualTo(summary);
        eventually(() -> assertThat(announced).containsExactly(3L, 4L));
    }

    @Test
    void statusAllocationAndDocumentAreWrittenApartAndReadAsOne() {
        Cluster made = cluster("east");
        Cluster busy = made.withStatus(made.status().withAllocation(Resources.of(100, 200), 2));
        Cluster homed = busy.withStatus(busy.status().withHomes("s", "d"))
                .withMetadata(made.metadata().withRevision(9));
        Cluster emptied = homed.withStatus(homed.status().withAllocation(Resources.NONE, 0));
        Cluster labelled = busy.withMetadata(Metadata.of(made.key(), Map.of("tier", "edge")));
        store.save(List.of(made));
        Cluster stored = made;
        for (Cluster next : List.of(busy, homed, emptied, labelled, made, busy)) {
            store.change(stored, next);
            stored = next;
            assertThat(value(store.ask(StoreBus.GET, new Lookup(Kind.CLUSTER, made.key()))))
                    .isEqualTo(next);
            var all = new StoreBus.ListQuery(Kind.CLUSTER, null, List.of(), null, null, null, 5, null);
            assertThat(value(store.ask(StoreBus.LIST, all)).items()).containsExactly(next);
            assertThat(store.takeOver().snapshot().resources()).containsExactly(next);
        }

        store.commit(new Writes(
                List.of(),
                List.of(new Writes.Removal(Kind.CLUSTER, made.key())),
                List.of(),
                List.of(),
                List.of(),
                Summary.EMPTY));
        store.save(List.of(made));
        assertThat(store.takeOver().snapshot().resources()).containsExactly(made);
    }

    @Test
    void aLargeCommitIsStoredWholeOrNotAtAll() {
        List<Instance> many = instances(4500);
        Writes whole = saving(many, 0);
        var events = new ArrayList<>(whole.events());
        events.remove(4400);
        var withGap = new Writes(whole.saved(), List.of(), events, List.of(), List.of(), Summary.EMPTY);

        assertThatThrownBy(() -> store.commit(withGap)).hasMessageContaining("must be followed by 4401, not by 4402");
        assertThat(store.takeOver().snapshot()).isEqualTo(Snapshot.EMPTY);

        store.commit(whole);
        assertThat(new HashSet<>(store.takeOver().snapshot().resources())).isEqualTo(Set.copyOf(many));
        assertThat(sql(database, "select count(*) || ' to ' || max(revision) from muster.events"))
                .containsExactly("4500 to 4500");
    }

    @Test
    void anEpochThatIsOverWritesNothing() {
        store.takeOver();
        var late = new Commit(first.epoch(), saving(List.of(instance("late")), 0), List.of());
        assertThatThrownBy(() -> store.ask(StoreBus.COMMIT, late)).hasMessageContaining("is over");
        assertThatThrownBy(() -> store.ask(StoreBus.CHECK_TENURE, first.epoch()))
                .hasMessageContaining("is over");
        store.ask(StoreBus.CHECK_TENURE, store.epoch);

        sql(database, "update muster.state set epoch = epoch + 1");
        assertThatThrownBy(() -> store.save(List.of(instance("fenced")))).hasMessageContaining("is over");
        assertThat(store.takeOver().snapshot()).isEqualTo(Snapshot.EMPTY);
        assertThat(sql(database, "select revision from muster.events")).isEmpty();
    }

    @Test
    @Tag("backends")
    void aSecondServerIsRefusedUntilTheFirstIsGone() {
        assertThatThrownBy(() -> new StoreClient(database))
                .hasMessageContaining("Another Muster server is using the database")
                .hasMessageNotContaining(database.password());
        store.save(List.of(instance("undisturbed")));

        store.close();
        try (var second = new StoreClient(database)) {
            assertThat(second.takeOver().snapshot().resources()).containsExactly(instance("undisturbed"));
        }
    }

    @Test
    void noContentFailsACommit() {
        String awkward = "nul \0 quote ' \" backslash \\ \\u0000 {a,b} $1 \uD83D\uDE00 \n";
        Instance instance = instance("odd");
        Instance odd = instance.withStatus(instance.status().moveTo(InstancePhase.FAILED, awkward));
        String longKey =
                awkward + new Random(1).longs(2000).mapToObj(Long::toHexString).collect(Collectors.joining());
        var receipt = new Receipt(longKey, awkward, new Reply(Reply.Effect.CREATED, odd, List.of(awkward)));

        store.commit(saving(List.of(odd), 0), receipt, receipt);
        store.save(List.of(instance("half").withStatus(instance.status().moveTo(InstancePhase.FAILED, "\uD83D"))));

        assertThat(value(store.ask(StoreBus.GET, new Lookup(Kind.INSTANCE, odd.key()))))
                .isEqualTo(odd);
        assertThat(store.ask(StoreBus.RECEIPT, longKey).found()).isEqualTo(receipt);
        assertThat(problem(store.ask(StoreBus.GET, new Lookup(Kind.INSTANCE, new Key(awkward, awkward))))
                        .code())
                .isEqualTo(ErrorCode.NOT_FOUND);
        assertThat(store.takeOver().snapshot().resources()).hasSize(2);
    }

    @Test
    void receiptsAreKeptForADay() {
        var reply = new Reply(Reply.Effect.DELETED, null, List.of());
        store.commit(saving(List.of(), 0), new Receipt("old", "f", reply));
        sql(database, "update muster.receipts set stored_at = now() - interval '25 hours'");
        store.commit(saving(List.of(), 0), new Receipt("new", "f", reply));
        assertThat(store.ask(StoreBus.RECEIPT, "old").found()).isNull();

        store.close();
        try (var restarted = new StoreClient(database)) {
            eventually(() -> assertThat(sql(database, "select digest from muster.receipts"))
                    .hasSize(1));
            assertThat(restarted.ask(StoreBus.RECEIPT, "new").found()).isEqualTo(new Receipt("new", "f", reply));
        }
    }

    @Test
    void lostSessionsEndTheTenureAndTheStoreCarriesOn() {
        store.save(List.of(instance("before")));
        sql(
                database,
                "select pg_terminate_backend(pid, 10000) from pg_stat_activity"
                        + " where datname = current_database() and application_name like 'muster-%'");

        assertThatThrownBy(() -> store.ask(StoreBus.CHECK_TENURE, store.epoch))
                .isInstanceOf(IllegalStateException.class);
        assertThat(store.takeOver().snapshot().resources()).containsExactly(instance("before"));
        store.save(List.of(instance("after")));
        eventually(() -> assertThat(value(store.ask(
                        StoreBus.GET,
                        new Lookup(Kind.INSTANCE, instance("after").key()))))
                .isEqualTo(instance("after")));
    }
}
