package dev.muster.server;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Profiles.profile;
import static dev.muster.testing.Profiles.ref;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.CollectorBus;
import dev.muster.bus.Envelope;
import dev.muster.bus.Gate;
import dev.muster.core.Observation;
import dev.muster.core.Observation.HealthReported;
import dev.muster.core.Observation.ProfileAccepted;
import dev.muster.core.Observation.RoomReported;
import dev.muster.format.SettingsReader;
import dev.muster.model.HostPort;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Settings;
import dev.muster.proto.centaurus.ReturnMessageClusterState;
import dev.muster.provider.Providers;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.Peer;
import dev.muster.service.collector.CollectorVerticle;
import dev.muster.service.controller.delivery.ProfileCourier;
import dev.muster.service.grpc.GrpcVerticle;
import dev.muster.testing.ScriptedProvider;
import dev.muster.testing.StandInController;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.grpc.server.GrpcServer;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The courier, the gRPC server and our own collector together, over loopback. */
@Tag("backends")
class CollectorLoopTest {
    private static final String TOKEN = "secret";

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final Context loop = vertx.getOrCreateContext();
    private final StandInController controller = new StandInController(vertx);
    private final ScriptedProvider clusters = new ScriptedProvider("scripted", false);
    private final Queue<Observation> outcomes = new ConcurrentLinkedQueue<>();
    private Settings settings;
    private Peer peer;
    private String server;
    private ProfileCourier courier;

    @AfterEach
    void stop() {
        await(vertx.close());
    }

    @Test
    void roomIsStoredBeforeReadyAndThenOnlyChangesAreReported() {
        startAll("20ms");
        deliver(profile("a", 1));
        eventually(() -> assertThat(controller.story("a")).startsWith("room", "READY"));
        assertThat(((RoomReported) controller.stored("a").get(0)).room()).isEqualTo(ScriptedProvider.ROOM);
        assertThat(clusters.linked("a")).isEqualTo(profile("a", 1));

        clusters.refuse("a");
        eventually(() -> assertThat(controller.story("a")).endsWith("UNREACHABLE"));
        awaitPolls("a", 10);
        assertThat(controller.story("a")).containsOnlyOnce("UNREACHABLE");
        assertThat(lastHealth("a").reason()).isEqualTo("Connection refused.");
        assertThat(lastHealth("a").stamp().clusterUid()).isEqualTo(ref("a").uid());

        deliver(profile("a", 1).removedAt(2));
        eventually(() -> assertThat(clusters.forgotten()).containsExactly(ref("a")));
    }

    @Test
    void readyWaitsForItsRoomAndReportsAreRepeatedUntilStored() {
        startAll("20ms");
        controller.commitWith(Future.failedFuture("The database is away."));
        deliver(profile("a", 1));
        eventually(() -> assertThat(controller.messages()).isGreaterThan(2));
        controller.commitWith(Future.succeededFuture());
        eventually(() -> assertThat(controller.story("a")).startsWith("room").contains("READY"));
    }

    @Test
    void ofReportsThatWaitOnlyTheLatestIsSent() {
        startAll("20ms");
        Promise<Void> commit = Promise.promise();
        controller.commitWith(commit.future());
        deliver(profile("a", 1));
        eventually(() -> assertThat(controller.messages()).isOne());
        clusters.answer("a", new Probe.Down("disk full"));
        awaitPolls("a", 2);
        clusters.answer("a", new Probe.Unwatchable("bad password"));
        awaitPolls("a", 2);
        commit.complete();
        eventually(() -> assertThat(controller.story("a")).startsWith("room", "UNWATCHABLE"));
        assertThat(lastHealth("a").reason()).isEqualTo("bad password");
    }

    @Test
    void aRecheckBringsTheNextPollAlsoAfterTheServerRestarts() {
        startAll("20ms");
        deliver(profile("a", 1));
        eventually(() -> assertThat(controller.story("a")).contains("READY"));
        expectFreshReportAfter(() -> CollectorBus.RECHECK.publish(vertx.eventBus(), ref("a")));
        expectFreshReportAfter(() -> CollectorBus.RECHECK.publish(vertx.eventBus(), ref("a")));
        expectFreshReportAfter(() -> {
            await(vertx.undeploy(server));
            startServer(peer.address().port());
        });
    }

    @Test
    void aCollectorThatRestartsEmptyGetsEveryProfileAgain() {
        String first = startAll("1h");
        deliver(profile("a", 1));
        eventually(() -> assertThat(controller.story("a")).containsExactly("room", "READY"));
        String incarnation = lastHealth("a").stamp().incarnation();

        await(vertx.undeploy(first));
        startCollector();
        eventually(() -> assertThat(lastHealth("a").stamp().incarnation()).isNotEqualTo(incarnation));
        assertThat(outcomes).containsExactly(new ProfileAccepted(ref("a"), 1));
    }

    @Test
    void ourOwnCollectorBeingLateIsNoFailedAttempt() {
        startAllButCollector("1h");
        var refusals = new ConcurrentLinkedQueue<Profile>();
        var absent = vertx.eventBus().<List<Profile>>consumer(CollectorBus.PROFILES.name(), message -> {
            refusals.addAll(message.body());
            message.fail(1, "not up yet");
        });
        await(absent.completion());
        deliver(profile("a", 1));
        eventually(() -> assertThat(refusals).hasSizeGreaterThan(7));
        await(absent.unregister());

        startCollector();
        eventually(() -> assertThat(outcomes).containsExactly(new ProfileAccepted(ref("a"), 1)));
    }

    @Test
    void thousandsOfRegistrationsAllBecomeReadyInFewMessagesToTheController() {
        startAll("1h");
        int count = 3000;
        loop.runOnContext(now -> IntStream.range(0, count).forEach(i -> courier.deliver(profile("c" + i, i + 1))));
        eventually(() -> assertThat(controller.readyClusters()).isEqualTo(count));
        eventually(() -> assertThat(outcomes).hasSize(count).hasOnlyElementsOfType(ProfileAccepted.class));
        assertThat(controller.messages()).isLessThan(count / 10);
    }

    @Test
    void aBatchThatWasNotStoredIsRepeatedWithEachRoomAheadOfItsReady() {
        startAll("1h");
        controller.commitWith(Future.failedFuture("The database is away."));
        loop.runOnContext(now -> List.of("a", "b").forEach(name -> courier.deliver(profile(name, 1))));
        eventually(() -> assertThat(controller.messages()).isGreaterThan(2));
        controller.commitWith(Future.succeededFuture());
        eventually(() -> assertThat(controller.readyClusters()).isEqualTo(2));
        assertThat(List.of(controller.story("a"), controller.story("b"))).containsOnly(List.of("room", "READY"));
    }

    @Test
    void aForeignControllerGetsEachStateByTheCentaurusMethod() {
        var states = new ConcurrentLinkedQueue<String>();
        GrpcServer foreign = GrpcServer.server(vertx)
                .callHandler(
                        CollectorProtocols.UPDATE_STATUS.server(),
                        call -> call.handler(state -> {
                            states.add(state.getName() + " " + state.getState());
                            call.response()
                                    .end(ReturnMessageClusterState.newBuilder()
                                            .setReturnCode(1)
                                            .build());
                        }));
        int port = await(vertx.createHttpServer().requestHandler(foreign).listen(0, "127.0.0.1"))
                .actualPort();
        settings = SettingsReader.with("collector.interval=1h");
        peer = new Peer(new HostPort("127.0.0.1", port), null);
        startCollector();
        clusters.answer("c", new Probe.Down("disk full"));
        await(CollectorBus.PROFILES.ask(vertx.eventBus(), List.of(profile("a", 1), profile("b", 1), profile("c", 1))));
        eventually(() -> assertThat(states).containsExactlyInAnyOrder("a 1", "b 1", "c 2"));
    }

    private void expectFreshReportAfter(Runnable action) {
        awaitPolls("a", 3);
        long before = lastHealth("a").stamp().sequence();
        action.run();
        eventually(() -> assertThat(lastHealth("a").stamp().sequence()).isGreaterThan(before));
    }

    private void awaitPolls(String cluster, int more) {
        int enough = clusters.polls(cluster) + more;
        eventually(() -> assertThat(clusters.polls(cluster)).isGreaterThanOrEqualTo(enough));
    }

    private HealthReported lastHealth(String cluster) {
        return (HealthReported) controller.stored(cluster).stream()
                .filter(HealthReported.class::isInstance)
                .reduce((earlier, later) -> later)
                .orElseThrow();
    }

    private void deliver(Profile profile) {
        loop.runOnContext(now -> courier.deliver(profile));
    }

    private String startAll(String interval) {
        startAllButCollector(interval);
        return startCollector();
    }

    private void startAllButCollector(String interval) {
        settings = SettingsReader.with("collector.interval=" + interval, "delivery.backoff=1ms");
        startServer(0);
        Promise<Object> started = Promise.promise();
        loop.runOnContext(now -> {
            courier = new ProfileCourier(vertx, settings, peer, outcomes::add);
            courier.start().onComplete(started::complete, started::fail);
        });
        await(started.future());
    }

    private void startServer(int port) {
        var grpc = new GrpcVerticle(SettingsReader.with("grpc.address=127.0.0.1:" + port), new Gate(TOKEN), List.of());
        server = await(vertx.deployVerticle(grpc));
        peer = new Peer(new HostPort("127.0.0.1", grpc.port()), TOKEN);
    }

    private String startCollector() {
        return await(vertx.deployVerticle(new CollectorVerticle(settings, new Providers(List.of(clusters)), peer)));
    }
}
