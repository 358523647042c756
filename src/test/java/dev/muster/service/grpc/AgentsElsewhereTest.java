package dev.muster.service.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.AgentBus.Joined;
import dev.muster.bus.AgentBus.Node;
import dev.muster.model.Key;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgentsElsewhereTest {
    private static final Key RACK = new Key("default", "rack");
    private static final Node ONE = new Node(RACK, "one");
    private static final Node TWO = new Node(RACK, "two");

    private final AgentsElsewhere elsewhere = new AgentsElsewhere();

    @Test
    void anAgentThatTwoMembersHaveIsAtTheOneThatItJoinedLater() {
        elsewhere.take("b", List.of(joined(ONE, 2)));
        elsewhere.take("a", List.of(joined(ONE, 1), joined(TWO, 1)));
        assertThat(elsewhere.find(ONE).member()).isEqualTo("b");
        assertThat(elsewhere.lose("a")).containsExactly(TWO);
        assertThat(elsewhere.namesIn(RACK)).containsExactly("one");
    }

    @Test
    void aClusterWaitsForTheAgentsOfALostMemberUntilAllAreBack() {
        elsewhere.take("a", List.of(joined(ONE, 1), joined(TWO, 1)));
        elsewhere.displace(elsewhere.lose("a"), 0);
        elsewhere.take("b", List.of(joined(ONE, 2)));
        assertThat(elsewhere.awaits(RACK, 1)).isTrue();
        elsewhere.arrived(TWO);
        assertThat(elsewhere.awaits(RACK, 1)).isFalse();
    }

    @Test
    void theWaitEndsButNotWhileTheirReturnWouldGoUnseen() {
        elsewhere.displace(List.of(ONE), 0);
        elsewhere.prolong(50_000);
        assertThat(elsewhere.awaits(RACK, 50_000 + AgentsElsewhere.RETURN_MILLIS - 1))
                .isTrue();
        assertThat(elsewhere.awaits(RACK, 50_000 + AgentsElsewhere.RETURN_MILLIS))
                .isFalse();
    }

    @Test
    void anAgentThatLeavesByItselfIsNotWaitedFor() {
        elsewhere.take("a", List.of(joined(ONE, 1)));
        elsewhere.take("a", List.of());
        assertThat(elsewhere.find(ONE)).isNull();
        assertThat(elsewhere.awaits(RACK, 0)).isFalse();
    }

    private static Joined joined(Node node, long second) {
        return new Joined(node, "life", Instant.ofEpochSecond(second));
    }
}
