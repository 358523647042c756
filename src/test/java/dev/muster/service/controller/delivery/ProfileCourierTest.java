package dev.muster.service.controller.delivery;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Profiles.profile;
import static dev.muster.testing.Profiles.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.Envelope;
import dev.muster.core.Observation;
import dev.muster.core.Observation.ProfileAccepted;
import dev.muster.core.Observation.ProfileFailed;
import dev.muster.format.SettingsReader;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.proto.centaurus.ClusterProfile;
import dev.muster.rpc.Peer;
import dev.muster.testing.ForeignCollector;
import dev.muster.testing.ForeignCollector.Answer;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The courier against another program's collector, over a real socket. */
@Tag("backends")
class ProfileCourierTest {
    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final Context loop = vertx.getOrCreateContext();
    private final ForeignCollector collector = new ForeignCollector(vertx);
    private final Queue<Observation> outcomes = new ConcurrentLinkedQueue<>();
    private final Map<String, Integer> attemptsAtFirstFailure = new ConcurrentHashMap<>();
    private ProfileCourier courier;

    @AfterEach
    void stop() {
        await(vertx.close());
    }

    @Test
    void aRefusedProfileIsTriedSixTimesAndTheHalfOpenBreakerHealsIt() {
        collector.answer("a", Answer.REFUSE);
        collector.answer("b", Answer.GRPC_ERROR);
        start();
        onLoop(() -> List.of("a", "b", "c").forEach(name -> courier.deliver(profile(name, 1))));

        eventually(() -> assertThat(outcomes)
                .contains(
                        new ProfileAccepted(ref("c"), 1),
                        new ProfileFailed(ref("a"), 1, "The collector refused its profile: no room  at attempt 6"),
                        new ProfileFailed(
                                ref("b"),
                                1,
                                "Its profile did not reach the collector: %s answered INTERNAL: out of order"
                                        .formatted(collector.address()))));
        assertThat(attemptsAtFirstFailure).isEqualTo(Map.of("a", 6, "b", 6));

        collector.answer("a", Answer.ACCEPT);
        eventually(() -> assertThat(outcomes).contains(new ProfileAccepted(ref("a"), 1)));
        assertThat(collector.attempts("c")).hasSize(1);
        assertThat(collector.batches()).isEmpty();
    }

    @Test
    void ourOwnCollectorGetsBatchesInWhichEachClusterHasItsOwnSixAttempts() {
        collector.showIncarnation(true);
        collector.answer("a", Answer.REFUSE);
        collector.answer("b", Answer.REFUSE);
        start();
        deliverAndAwait("first");
        deliverAndAwait("lone");
        assertThat(collector.batches()).isEmpty();

        onLoop(() -> List.of("a", "b", "c").forEach(name -> courier.deliver(profile(name, 1))));
        eventually(() -> assertThat(attemptsAtFirstFailure).isEqualTo(Map.of("a", 6, "b", 6)));
        assertThat(collector.batches()).startsWith(3);
        assertThat(outcomes).contains(new ProfileAccepted(ref("c"), 1));
        assertThat(collector.attempts("c")).hasSize(1);
    }

    @Test
    void aCollectorWithAnIncarnationButNoBatchesCostsNoAttempt() {
        collector.showIncarnation(false);
        start("delivery.retries=0");
        deliverAndAwait("first");
        deliverAndAwait("a", "b");
        deliverAndAwait("c", "d");
        assertThat(collector.batches()).containsExactly(2);
        assertThat(errors()).isEmpty();
    }

    @Test
    void aChangeWhileTheBreakerIsOpenFailsAtOnceAndIsDeliveredWhenItHalfOpens() {
        collector.answer("a", Answer.GRPC_ERROR);
        start();
        onLoop(() -> courier.deliver(profile("a", 1)));
        eventually(() -> assertThat(outcomes).hasSize(1));
        onLoop(() -> courier.deliver(profile("a", 1).removedAt(2)));
        eventually(() ->
                assertThat(outcomes).anyMatch(it -> it instanceof ProfileFailed failed && failed.revision() == 2));

        collector.answer("a", Answer.ACCEPT);
        eventually(() -> assertThat(outcomes).contains(new ProfileAccepted(ref("a"), 2)));
        assertThat(collector.accepted()).containsExactly("a Deleted");
    }

    @Test
    void aCollectorThatIsAwayOrSilentFailsTheProfile() {
        collector.answer("silent", Answer.HOLD);
        start("delivery.retries=0");
        onLoop(() -> courier.deliver(profile("silent", 1)));
        eventually(() -> assertThat(errors()).anyMatch(error -> error.contains("did not answer within 3s")));

        collector.close();
        onLoop(() -> courier.deliver(profile("a", 1)));
        eventually(() -> assertThat(outcomes)
                .anyMatch(it ->
                        it instanceof ProfileFailed failed && failed.cluster().equals(ref("a"))));
    }

    @Test
    void callsForOneNameAreSerialAndTheLatestProfileWins() {
        collector.answer("a", Answer.HOLD);
        start();
        onLoop(() -> courier.deliver(profile("a", 1)));
        eventually(() -> assertThat(collector.attempts("a")).isNotEmpty());
        collector.answer("a", Answer.ACCEPT);
        onLoop(() -> {
            courier.deliver(profile("a", 2));
            courier.deliver(profile("a", 4));
            courier.deliver(profile("a", 3));
            courier.deliver(profile("other", 5));
        });
        eventually(() -> assertThat(outcomes).contains(new ProfileAccepted(ref("other"), 5)));
        collector.release();

        eventually(() -> assertThat(outcomes).contains(new ProfileAccepted(ref("a"), 4)));
        assertThat(collector.attempts("a"))
                .extracting(ClusterProfile::getRevision)
                .containsExactly(1L, 4L);
    }

    @Test
    void aBacklogFailsNothingAndNewProfilesOvertakeResends() {
        start("delivery.retries=0");
        List<Profile> old =
                IntStream.range(0, 1000).mapToObj(i -> profile("c" + i, 1)).toList();
        onLoop(() -> {
            courier.reset(List.of(profile("first", 2)), old);
            courier.deliver(profile("second", 3));
        });
        eventually(() -> assertThat(collector.accepted()).hasSize(1002));
        assertThat(collector.accepted().subList(0, 64)).contains("first Created", "second Created");
        eventually(() -> assertThat(outcomes)
                .containsExactlyInAnyOrder(
                        new ProfileAccepted(ref("first"), 2), new ProfileAccepted(ref("second"), 3)));
    }

    @Test
    void aCollectorThatComesBackEmptyGetsEveryLiveProfileAgain() {
        start();
        onLoop(() ->
                courier.reset(List.of(profile("a", 1), profile("gone", 1).removedAt(2)), List.of(profile("b", 1))));
        eventually(() -> assertThat(collector.accepted()).hasSize(3));
        eventually(() -> assertThat(outcomes).hasSize(2));

        collector.close();
        collector.listen();
        eventually(() -> assertThat(collector.accepted()).containsOnly("a Created", "b Created"));
        assertThat(errors()).isEmpty();
    }

    @Test
    void aRefusedResendIsRepeatedAndNeverFailsTheCluster() {
        collector.answer("a", Answer.REFUSE);
        start("delivery.retries=0");
        onLoop(() -> courier.reset(List.of(), List.of(profile("a", 1))));
        eventually(() -> assertThat(collector.attempts("a")).isNotEmpty());
        collector.answer("a", Answer.ACCEPT);
        eventually(() -> assertThat(collector.accepted()).containsExactly("a Created"));
        assertThat(outcomes).isEmpty();
    }

    @Test
    void theSweepSendsEveryProfileAgain() {
        start(Duration.ofMillis(20));
        onLoop(() -> courier.deliver(profile("a", 1)));
        eventually(() -> assertThat(collector.attempts("a")).hasSizeGreaterThan(2));
        assertThat(outcomes).containsExactly(new ProfileAccepted(ref("a"), 1));
    }

    @Test
    void aResetEndsTheDeliveriesThatItDoesNotName() {
        collector.answer("a", Answer.HOLD);
        start();
        onLoop(() -> courier.deliver(profile("a", 1)));
        eventually(() -> assertThat(collector.attempts("a")).isNotEmpty());
        onLoop(() -> courier.reset(List.of(), List.of()));
        collector.release();
        onLoop(() -> courier.deliver(profile("b", 2)));
        eventually(() -> assertThat(outcomes).containsExactly(new ProfileAccepted(ref("b"), 2)));
    }

    @Test
    void pausesDoubleAndTheOpenBreakerWaitsLongerStill() {
        var pauses = new Pauses(SettingsReader.with().delivery());
        assertThat(IntStream.rangeClosed(1, 5).mapToLong(pauses::beforeRetryMillis))
                .containsExactly(200L, 400L, 800L, 1600L, 3200L);
        assertThat(pauses.openMillis()).isEqualTo(9600);
        assertThat(pauses.beforeRetryMillis(20)).isEqualTo(60_000);
    }

    private void deliverAndAwait(String... names) {
        onLoop(() -> Stream.of(names).forEach(name -> courier.deliver(profile(name, 1))));
        for (String name : names) eventually(() -> assertThat(outcomes).contains(new ProfileAccepted(ref(name), 1)));
    }

    private List<String> errors() {
        return outcomes.stream()
                .filter(ProfileFailed.class::isInstance)
                .map(it -> ((ProfileFailed) it).error())
                .toList();
    }

    private void start(String... sets) {
        start(Duration.ofHours(1), sets);
    }

    private void start(Duration sweep, String... sets) {
        Settings settings = SettingsReader.with(Stream.concat(
                        Stream.of("collector.address=" + collector.address(), "delivery.backoff=2ms"), Stream.of(sets))
                .toArray(String[]::new));
        onLoop(() -> {
            courier = new ProfileCourier(vertx, settings, new Peer(collector.address(), null), this::take, sweep);
            courier.start();
        });
    }

    private void take(Observation outcome) {
        if (outcome instanceof ProfileFailed failed) {
            attemptsAtFirstFailure.putIfAbsent(
                    failed.cluster().name(),
                    collector.attempts(failed.cluster().name()).size());
        }
        outcomes.add(outcome);
    }

    private void onLoop(Runnable action) {
        Promise<Void> done = Promise.promise();
        loop.runOnContext(now -> {
            action.run();
            done.complete();
        });
        await(done.future());
    }
}
