package dev.muster.service.store;

import static dev.muster.service.store.StoreClient.instance;
import static dev.muster.service.store.StoreClient.instances;
import static dev.muster.testing.TestDatabase.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bus.Empty;
import dev.muster.bus.StoreBus;
import dev.muster.core.Snapshot;
import dev.muster.core.Writes;
import dev.muster.core.member.Beat;
import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.Member;
import dev.muster.model.Roll;
import dev.muster.model.Summary;
import dev.muster.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The stores of two members on one database. */
class SuccessionTest {
    private final Database database = TestDatabase.create();
    private final StoreClient a = StoreClient.ofMember(database, "a1");
    private final StoreClient b = StoreClient.ofMember(database, "b1");

    @AfterEach
    void close() {
        a.close();
        b.close();
    }

    @Test
    void theLeaseHasOneHolderUntilItIsGivenUpOrRunsOut() {
        assertThat(beat(a, "a1", true).holder()).isEqualTo("a1");
        assertThat(beat(b, "b1", true).holder()).isEqualTo("a1");
        assertThatThrownBy(b::takeOver).hasMessage("This member does not have the lease.");
        assertThat(beat(b, "b1", false).holder()).isEqualTo("a1");
        assertThat(beat(a, "a1", false).holder()).isNull();
        assertThat(beat(b, "b1", true).members()).map(Member::name).containsExactly("a", "b");
        runOut();
        Roll roll = beat(a, "a1", true);
        assertThat(roll.holder()).isEqualTo("a1");
        assertThat(roll.members()).map(Member::name).containsExactly("a");
    }

    @Test
    void aSecondProcessOfOneNameWaitsForTheFirstToGo() {
        beat(a, "a1", false);
        Roll refused = beat(b, "a2", true);
        assertThat(refused.holder()).isNull();
        assertThat(refused.members()).map(member -> member.card().process()).containsExactly("a1");
        runOut();
        assertThat(beat(b, "a2", true).holder()).isEqualTo("a2");
    }

    @Test
    void aWriterThatFrozeInATransactionBlocksNoTakeoverAndCommitsNothing() throws Exception {
        lead(a, "a1");
        a.save(instances(1));
        try (Connection frozen = database.dataSource().getConnection()) {
            frozen.createStatement().execute("set application_name = '" + Sessions.WRITER + "a0'");
            frozen.setAutoCommit(false);
            frozen.createStatement().execute("update muster.state set revision = 99");
            assertThat(lead(b, "b1").revision()).isEqualTo(1);
            assertThatThrownBy(frozen::commit).isInstanceOf(SQLException.class);
        }
        assertThatThrownBy(() -> a.save(List.of(instance("late")))).isInstanceOf(IllegalStateException.class);
        assertThat(sql(database, "select name from muster.resources")).containsExactly("web-000000");
    }

    @Test
    void aStandbyReadsAgainOnlyWhatHasChanged() {
        lead(a, "a1");
        List<Instance> first = instances(3);
        a.save(first);
        b.ask(StoreBus.FOLLOW, Empty.VALUE);
        sql(database, "update muster.resources set document = 'not to be read again' where name = 'web-000000'");
        Instance relabelled = instance(first.get(1).key(), "web", "east", Map.of("new", "label"));
        a.change(first.get(1), relabelled);
        b.ask(StoreBus.FOLLOW, Empty.VALUE);
        a.commit(new Writes(
                List.of(),
                List.of(new Writes.Removal(Kind.INSTANCE, first.get(2).key())),
                List.of(),
                List.of(),
                List.of(),
                Summary.EMPTY));
        Cluster east = StoreClient.cluster("east");
        a.save(List.of(east));
        Snapshot taken = lead(b, "b1");
        assertThat(taken.resources()).containsExactly(east, first.get(0), relabelled);
        assertThat(taken.revision()).isEqualTo(4);
    }

    @Test
    void aStandbyThatHasMissedChangesReadsEverything() {
        lead(a, "a1");
        b.ask(StoreBus.FOLLOW, Empty.VALUE);
        a.save(List.of(instance("one")));
        sql(database, "delete from muster.changes");
        a.save(List.of(instance("two")));
        assertThat(lead(b, "b1").resources()).containsExactlyInAnyOrder(instance("one"), instance("two"));
    }

    /** As after a restore, or a server that ran alone. */
    @Test
    void aStandbyReadsEverythingAfterAnEpochThatNoMemberBegan() {
        lead(a, "a1");
        a.save(instances(2));
        b.ask(StoreBus.FOLLOW, Empty.VALUE);
        sql(database, "delete from muster.resources; update muster.state set epoch = epoch + 1");
        assertThat(lead(b, "b1").resources()).isEmpty();
    }

    @Test
    void aServerThatRunsAloneIsRefusedBesideMembers() {
        assertThatThrownBy(() -> new StoreClient(database)).hasMessageContaining("start all of them with --clustered");
    }

    private Snapshot lead(StoreClient member, String process) {
        runOut();
        beat(member, process, true);
        return member.takeOver().snapshot();
    }

    private void runOut() {
        sql(database, "update muster.lease set expires_at = now(); update muster.members set expires_at = now()");
    }

    private static Roll beat(StoreClient store, String process, boolean wantsLease) {
        var card = new Member.Card(process.substring(0, 1), process, "1", List.of(), null, null, List.of(), "keys");
        return store.ask(
                StoreBus.BEAT,
                new Beat(new Member(card, 0, true, true, List.of()), wantsLease, false, Duration.ofMinutes(1)));
    }
}
