package dev.muster.service.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.AgentBus.Node;
import dev.muster.model.Key;
import dev.muster.rpc.AgentPace;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A fleet loses its server all at once, and returns on a virtual clock. */
class AdmissionTest {
    private static final int AGENTS = 10_000;
    private static final int NODES_IN_A_CLUSTER = 4;
    private static final Key RACK = new Key("default", "rack");

    private final Admission admission = new Admission();

    private record Attempt(long at, int agent) {}

    /** By the second since the server began to listen. */
    private record Tally(Map<Long, Integer> dials, Map<Long, Integer> joins, int refusals, long lastJoin) {}

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 3000", "3, 20000", "4, 600000"})
    void agentsThatWereToldTheSpreadDialAtAboutTheRateThatTheServerTakes(long seed, long outageMillis) {
        Tally tally = comeBack(seed, outageMillis, AgentPace.spreadFor(AGENTS));

        assertThat(Collections.max(tally.dials().values())).isLessThan(3 * AgentPace.JOINS_A_SECOND);
        assertThat(Collections.max(tally.joins().values()))
                .isLessThanOrEqualTo(AgentPace.JOINS_A_SECOND + Admission.BURST);
        assertThat(tally.lastJoin()).isLessThan(30_000);
    }

    @ParameterizedTest
    @CsvSource({"5, 0", "6, 60000"})
    void agentsThatWereNotAreEachTurnedAwayOnceAtMost(long seed, long outageMillis) {
        Tally tally = comeBack(seed, outageMillis, Duration.ZERO);

        assertThat(tally.refusals()).isBetween(AGENTS / 2, AGENTS);
        assertThat(Collections.max(tally.joins().values()))
                .isLessThanOrEqualTo(AgentPace.JOINS_A_SECOND + Admission.BURST);
        assertThat(tally.lastJoin()).isLessThan(21_000);
    }

    @Test
    void aNodeThatStaysAwayIsAwaitedUntilNoNewOneHasComeForAWhile() {
        var alive = new Node(RACK, "alive");
        admission.ask(alive, 3000);
        admission.ask(alive, 9000);

        assertThat(admission.awaits(RACK, List.of("alive"), 9000)).isFalse();
        assertThat(admission.awaits(RACK, List.of("alive", "dead"), 9999)).isTrue();
        assertThat(admission.awaits(RACK, List.of("alive", "dead"), 10_000)).isFalse();
    }

    @Test
    void anAgentThatWasMadeToWaitKeepsItsPlaceButNotForEver() {
        long now = 1_000_000;
        for (int i = 0; i < Admission.BURST; i++)
            assertThat(admission.ask(node(i), now)).isZero();
        var late = new Node(RACK, "late");

        assertThat(admission.ask(late, now)).isEqualTo(2);
        assertThat(admission.ask(late, now + 1)).isEqualTo(1);
        assertThat(admission.awaits(RACK, List.of(), now + 10_000)).isTrue();
        assertThat(admission.awaits(RACK, List.of(), now + 20_000)).isFalse();
    }

    @Test
    void thePauseBeforeReconnectingIsSpreadAndCapped() {
        assertThat(AgentPace.pause(0, Duration.ZERO, 0)).hasMillis(100);
        assertThat(AgentPace.pause(1, Duration.ZERO, 1)).hasMillis(400);
        assertThat(AgentPace.pause(Integer.MAX_VALUE, Duration.ZERO, 0)).hasMillis(2500);
        assertThat(AgentPace.pause(Integer.MAX_VALUE, Duration.ZERO, 1)).hasMillis(5000);
        assertThat(AgentPace.told(Long.MAX_VALUE)).isEqualTo(AgentPace.LONGEST_WAIT);
    }

    /** Also checks, at each dial, that the absence of that agent had not yet begun to count against its cluster. */
    private Tally comeBack(long seed, long outageMillis, Duration spread) {
        var random = new Random(seed);
        var due =
                new PriorityQueue<Attempt>(Comparator.comparingLong(Attempt::at).thenComparingInt(Attempt::agent));
        for (int agent = 0; agent < AGENTS; agent++) {
            long at = -outageMillis;
            int failures = 0;
            do at += AgentPace.pause(failures++, spread, random.nextDouble()).toMillis();
            while (at < 0);
            due.add(new Attempt(at, agent));
        }
        var dials = new HashMap<Long, Integer>();
        var joins = new HashMap<Long, Integer>();
        int refusals = 0;
        long now = 0;
        while (!due.isEmpty()) {
            Attempt attempt = due.remove();
            now = attempt.at();
            Node node = node(attempt.agent());
            assertThat(admission.awaits(node.cluster(), List.of(node.name()), now))
                    .isTrue();
            dials.merge(now / 1000, 1, Integer::sum);
            long wait = admission.ask(node, now);
            if (wait == 0) {
                joins.merge(now / 1000, 1, Integer::sum);
            } else {
                refusals++;
                due.add(new Attempt(now + wait, attempt.agent()));
            }
        }
        return new Tally(dials, joins, refusals, now);
    }

    private static Node node(int agent) {
        return new Node(new Key("default", "site-" + agent / NODES_IN_A_CLUSTER), "node-" + agent % NODES_IN_A_CLUSTER);
    }
}
