package dev.muster.core.dispatch;

import static dev.muster.model.InstancePhase.FAILED;
import static dev.muster.model.InstancePhase.STARTING;
import static dev.muster.model.InstancePhase.STOPPED;
import static dev.muster.model.InstancePhase.STOPPING;
import static dev.muster.provider.Samples.assignment;
import static dev.muster.provider.Samples.berth;
import static dev.muster.provider.Samples.running;
import static dev.muster.provider.Samples.shown;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Order;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.Profile;
import dev.muster.model.Resources;
import dev.muster.model.Sighting;
import dev.muster.provider.Samples;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorklistTest {
    private static final Profile EAST = Samples.profile("east", 1, "fake", Resources.NONE, null);
    private static final Call LOOK = new Call.Look();

    private final Worklist worklist = new Worklist(new Pace(Duration.ofMillis(100), Duration.ofSeconds(1), 2));
    private Instant now = Instant.EPOCH.plusSeconds(1000);
    private long waitedMillis;

    @BeforeEach
    void track() {
        answering(true);
    }

    @Test
    void aClusterWithoutInstancesIsListedSeldomUnlessItHasStrays() {
        assertThat(next()).isEqualTo(LOOK);
        assertThat(list()).isEmpty();
        assertThat(worklist.dueAt()).contains(now.plusSeconds(12));

        next();
        assertThat(list(shown("unknown", InstancePhase.RUNNING), shown("ended", STOPPED)))
                .isEmpty();
        assertThat(worklist.unordered()).containsExactly("unknown");
        assertThat(worklist.dueAt()).contains(now.plusSeconds(1));
    }

    @Test
    void stopsGoBeforeStartsInBoundedBatchesOneCallAtATime() {
        start("a", "b", "c");
        stop("x");

        assertThat(next()).isEqualTo(stopping("x"));
        assertThat(worklist.next(now.plusSeconds(60))).isEmpty();
        answer(shown("x", STOPPED));
        assertThat(next()).isEqualTo(starting("a", "b"));
        answer(running("a"), running("b"));
        assertThat(next()).isEqualTo(starting("c"));
        assertThat(waitedMillis).isZero();
    }

    @Test
    void itLooksSoonAndThenLessOftenWhileAnInstanceStarts() {
        start("a");
        next();
        assertThat(answer(shown("a", STARTING))).containsExactly(shown("a", STARTING));

        var pauses = new ArrayList<Long>();
        for (int i = 0; i < 6; i++) {
            assertThat(next()).isEqualTo(LOOK);
            pauses.add(waitedMillis);
            assertThat(list(shown("a", STARTING))).isEmpty();
        }
        assertThat(pauses).containsExactly(100L, 200L, 400L, 800L, 1000L, 1000L);
    }

    @Test
    void aSettledClusterIsListedOnceAnIntervalAndBringsNoNews() {
        run("a");

        assertThat(next()).isEqualTo(LOOK);
        assertThat(waitedMillis).isEqualTo(1000);
        assertThat(list(running("a"), running("stranger"))).isEmpty();
        assertThat(next()).isEqualTo(LOOK);
        assertThat(waitedMillis).isEqualTo(1000);
    }

    @Test
    void aFailedStartIsRepeatedWithGrowingPauses() {
        start("a");
        var pauses = new ArrayList<Long>();
        for (int i = 0; i < 4; i++) {
            assertThat(next()).isEqualTo(starting("a"));
            pauses.add(waitedMillis);
            worklist.failed(now);
        }
        assertThat(pauses).containsExactly(0L, 100L, 200L, 400L);
    }

    @Test
    void oneThatIsLeftOutWaitsWithoutHoldingUpNewOrders() {
        start("a", "b");
        next();
        answer(running("b"));
        start("c");

        assertThat(next()).isEqualTo(starting("c"));
        answer(running("c"));
        assertThat(next()).isEqualTo(starting("a"));
        assertThat(waitedMillis).isEqualTo(100);
    }

    @Test
    void aStopThatKeepsTimingOutDoesNotStarveStarts() {
        stop("x");
        start("a");
        next();
        now = now.plusMillis(500);
        worklist.failed(now);

        assertThat(next()).isEqualTo(starting("a"));
    }

    @Test
    void anInstanceThatAListingLacksIsNotReadyAndIsStartedAgain() {
        run("a");
        next();

        assertThat(list()).singleElement().matches(news -> news.phase() == STARTING && !news.ready());
        assertThat(next()).isEqualTo(starting("a"));
        assertThat(answer(running("a"))).containsExactly(running("a"));
    }

    @Test
    void aFailedOrPartialListingConcludesNothing() {
        run("a");
        next();
        worklist.failed(now);
        assertThat(next()).isEqualTo(LOOK);

        assertThat(worklist.listed(new Listing(List.of(), false, Set.of("other")), now))
                .isEmpty();
        assertThat(next()).isEqualTo(LOOK);
        assertThat(list(running("a"))).isEmpty();
    }

    @Test
    void onlyTheAnswerToAStopConfirmsIt() {
        run("a");
        stop("a");
        next();
        assertThat(answer(shown("a", STOPPING))).containsExactly(shown("a", STOPPING));
        assertThat(next()).isEqualTo(LOOK);
        assertThat(list()).isEmpty();

        assertThat(next()).isEqualTo(stopping("a"));
        assertThat(answer(shown("a", STOPPED))).containsExactly(shown("a", STOPPED));
        assertThat(worklist.size()).isZero();
    }

    @Test
    void aClusterThatCannotListCanStillConfirmAStop() {
        stop("a");
        next();
        answer(shown("a", STOPPING));
        next();
        worklist.failed(now);

        assertThat(next()).isEqualTo(stopping("a"));
    }

    @Test
    void aStopOrderAlwaysEndsInStoppedWhateverWasSeenBefore() {
        start("a");
        next();
        assertThat(answer(shown("a", FAILED))).containsExactly(shown("a", FAILED));
        assertThat(worklist.size()).isZero();

        for (InstancePhase shown : List.of(FAILED, STOPPED, STOPPED)) {
            stop("a");
            next();
            assertThat(answer(shown("a", shown))).containsExactly(shown("a", STOPPED));
        }
    }

    @Test
    void anOrderThatComesDuringACallOutranksItsAnswer() {
        start("a", "b");
        next();
        stop("a");
        worklist.take(new Order.Leave("east-uid", "b"), now);

        assertThat(answer(running("a"), running("b"))).isEmpty();
        assertThat(next()).isEqualTo(stopping("a"));
    }

    @Test
    void aRepeatedOrderCostsNoCall() {
        run("a");
        start("a");

        assertThat(next()).isEqualTo(LOOK);
    }

    @Test
    void aSilentClusterIsLeftInPeaceAndReportedAfreshOnItsReturn() {
        run("a");
        answering(false);
        stop("x");
        assertThat(worklist.dueAt()).isEmpty();

        now = now.plusSeconds(3600);
        answering(true);

        assertThat(next()).isEqualTo(stopping("x"));
        answer(shown("x", STOPPED));
        assertThat(next()).isEqualTo(LOOK);
        assertThat(waitedMillis).isZero();
        assertThat(list(running("a"))).containsExactly(running("a"));
    }

    private void answering(boolean answering) {
        worklist.take(new Order.Track(EAST, answering), now);
    }

    private void start(String... uids) {
        for (String uid : uids) worklist.take(new Order.Start("east-uid", assignment(uid, "node")), now);
    }

    private void stop(String uid) {
        worklist.take(new Order.Stop("east-uid", berth(uid, "node")), now);
    }

    private void run(String uid) {
        start(uid);
        next();
        answer(running(uid));
    }

    /** Moves the clock to the next call. */
    private Call next() {
        waitedMillis = Math.max(
                0, Duration.between(now, worklist.dueAt().orElseThrow()).toMillis());
        now = now.plusMillis(waitedMillis);
        return worklist.next(now).orElseThrow();
    }

    private List<Sighting> answer(Sighting... sightings) {
        return worklist.answered(List.of(sightings), now);
    }

    private List<Sighting> list(Sighting... sightings) {
        return worklist.listed(new Listing(List.of(sightings), true, Set.of("node")), now);
    }

    private static Call starting(String... uids) {
        return new Call.Start(
                Stream.of(uids).map(uid -> assignment(uid, "node")).toList());
    }

    private static Call stopping(String uid) {
        return new Call.Stop(List.of(berth(uid, "node")));
    }
}
