package dev.muster.service.bridge;

import static dev.muster.service.bridge.Bench.NEVER;
import static dev.muster.service.bridge.Bench.SOON;
import static dev.muster.service.bridge.Client.ok;
import static dev.muster.service.bridge.Client.refused;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BridgeEventsTest {
    private static final String EVENTS = "muster.events";

    private final Bench bench = new Bench();

    @AfterEach
    void stop() throws IOException {
        bench.close();
    }

    @Test
    void aSubscriptionStartsNowOrAfterARevisionAndHasItsOwnFilter() throws IOException {
        bench.start();
        bench.commit(1200);
        Client resumed = bench.connect();
        Client fresh = bench.connect();
        assertThat(ok(resumed.register(EVENTS, "after", "7")).getLong("after")).isEqualTo(7);
        assertThat(ok(fresh.register(EVENTS + ".mine", "name", "even")).getLong("after"))
                .isEqualTo(1200);
        bench.commit(1204);

        assertThat(resumed.revisions(1197)).isEqualTo(range(8, 1204));
        JsonObject first = fresh.next();
        assertThat(first.getString("address")).isEqualTo(EVENTS + ".mine");
        assertThat(first.getBoolean("send")).isFalse();
        assertThat(ok(first).getLong("revision")).isEqualTo(1202);
        assertThat(fresh.revisions(1)).containsExactly(1204L);

        ok(fresh.exchange(fresh.frame("unregister", EVENTS + ".mine", null)));
        bench.commit(1206);
        assertThat(resumed.revisions(2)).containsExactly(1205L, 1206L);
        fresh.hearsOnlyAPong();
    }

    @Test
    void theSweepMakesUpForALostNoticeAndOutlastsAStoreThatIsAway() throws IOException {
        bench.start(new Limits(16, 100, 1 << 20, 16, NEVER, NEVER, SOON));
        Client client = bench.connect();
        ok(client.register(EVENTS));
        bench.away = true;
        refused(client.register(EVENTS + ".late"), "Unavailable");
        int before = bench.pagesRead.get();
        eventually(() -> assertThat(bench.pagesRead).hasValueGreaterThan(before + 1));
        bench.latest = 3;
        bench.away = false;
        assertThat(client.revisions(3)).containsExactly(1L, 2L, 3L);
    }

    @Test
    void eventsThatAreGoneAreToldAtTheSubscriptionsAddress() throws IOException {
        bench.start();
        bench.oldest = 5;
        bench.commit(10);
        Client client = bench.connect();
        JsonObject told = client.exchange(
                client.frame("register", EVENTS, null, "after", 2).putNull("replyAddress"));
        refused(told, "RevisionGone");
        assertThat(told.getString("address")).isEqualTo(EVENTS);

        ok(client.register(EVENTS, "after", 9));
        assertThat(client.revisions(1)).containsExactly(10L);
        bench.oldest = 15;
        bench.commit(20);
        told = client.next();
        refused(told, "RevisionGone");
        assertThat(told.getString("address")).isEqualTo(EVENTS);
        ok(client.register(EVENTS));
    }

    @Test
    void aSlowReaderIsDroppedAndResumesWithNoGapOrRepeat() throws IOException {
        bench.start(new Limits(16, 100, 1 << 20, 1, NEVER, Duration.ofSeconds(2), SOON));
        bench.message = "x".repeat(1000);
        bench.commit(20_000);
        Client slow = bench.connect();
        ok(slow.register(EVENTS, "after", 0));
        Client again = bench.connect();
        // There is room for one subscription, so this succeeds once the first is dropped.
        eventually(() -> ok(again.register(EVENTS)));
        ok(again.exchange(again.frame("unregister", EVENTS, null)));

        var heard = new ArrayList<Long>();
        for (JsonObject frame = slow.next(); frame != null; frame = slow.next())
            heard.add(ok(frame).getLong("revision"));
        assertThat(heard).hasSizeBetween(1, 19_999);
        ok(again.register(EVENTS, "after", heard.get(heard.size() - 1)));
        heard.addAll(again.revisions(20_000 - heard.size()));
        assertThat(heard).isEqualTo(range(1, 20_000));
    }

    @Test
    void subscriptionsAreCheckedAndBounded() throws IOException {
        bench.start();
        Client client = bench.connect();
        assertThat(refused(client.register(EVENTS, "kind", "Worklod"), "Invalid")
                        .getString("detail"))
                .contains("headers.kind", "did you mean Workload?");
        refused(client.register(EVENTS, "after", -1), "Invalid");
        refused(client.register(EVENTS + "ful"), "NotFound");
        for (int i = 0; i < Limits.SUBSCRIPTIONS_OF_ONE; i++) ok(client.register(EVENTS + "." + i));
        refused(client.register(EVENTS + ".0"), "AlreadyExists");
        refused(client.register(EVENTS), "Overloaded");
    }

    private static List<Long> range(long first, long last) {
        return LongStream.rangeClosed(first, last).boxed().toList();
    }
}
