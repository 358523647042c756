package dev.muster.core.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.cluster.HealthTracker.Change;
import dev.muster.model.Health;
import dev.muster.model.Probe;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class HealthTrackerTest {
    private static final Probe HEALTHY =
            new Probe.Healthy(new Room(Resources.NONE, Resources.NONE, List.of(), List.of()));
    private static final Change READY = new Change(Health.State.READY, "");

    private final HealthTracker tracker = new HealthTracker(3);

    @Test
    void onlyMissesInARowMakeAClusterUnreachable() {
        assertThat(play("+--+--+")).isEqualTo("R......");
        assertThat(play("-----")).isEqualTo("..U..");
    }

    @Test
    void anAnswerThatItIsBrokenCountsAtOnce() {
        assertThat(play("+dd+")).isEqualTo("RD.R");
    }

    @Test
    void aClusterThatKeepsFailingNeedsTwoGoodPollsAndThenFourAtMost() {
        assertThat(play("+---+")).isEqualTo("R..UR");
        assertThat(play("---++")).isEqualTo("..U.R");
        assertThat(play("d++++")).isEqualTo("D...R");
        assertThat(play("d++++")).isEqualTo("D...R");
    }

    @Test
    void theGoodPollsMustComeInARow() {
        play("+d+d");
        assertThat(play("+-+-++")).isEqualTo(".....R");
    }

    @Test
    void calmMakesTheNextRecoveryCountAtOnce() {
        play("+d+d++d");
        play("+".repeat(HealthTracker.CALM_POLLS));
        assertThat(play("d+")).isEqualTo("DR");
    }

    @Test
    void waitingForAFirstAnswerIsNoFlap() {
        assertThat(play("---+d+")).isEqualTo("..URDR");
    }

    @Test
    void beingUnwatchableIsNoFlap() {
        assertThat(play("+w+w+d+")).isEqualTo("RWRWRDR");
    }

    @Test
    void afterForgettingTheNextAnswerIsReportedButASingleMissIsNot() {
        play("+");
        tracker.forgetReported();
        assertThat(tracker.missed("refused")).isEmpty();
        assertThat(tracker.answered(HEALTHY)).contains(READY);
        assertThat(tracker.answered(HEALTHY)).isEmpty();
    }

    @Test
    void afterForgettingAnOutageIsReportedAgainEvenWhileRecoveryIsDamped() {
        play("+d+---");
        tracker.forgetReported();
        assertThat(tracker.missed("no route")).contains(new Change(Health.State.UNREACHABLE, "no route"));
        tracker.forgetReported();
        assertThat(play("++")).isEqualTo("UR");
    }

    /** Polls are + healthy, - missed, d down, w unwatchable. Each gives the initial of what is reported, or a dot. */
    private String play(String polls) {
        return polls.chars()
                .mapToObj(poll -> switch (poll) {
                    case '+' -> tracker.answered(HEALTHY);
                    case 'd' -> tracker.answered(new Probe.Down("disk full"));
                    case 'w' -> tracker.answered(new Probe.Unwatchable("bad password"));
                    default -> tracker.missed("refused");
                })
                .map(change -> change.map(it -> it.state() == Health.State.UNWATCHABLE
                                ? "W"
                                : it.state().name().substring(0, 1))
                        .orElse("."))
                .collect(Collectors.joining());
    }
}
