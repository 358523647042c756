package dev.muster.service.dispatcher;

import static dev.muster.provider.Samples.running;
import static dev.muster.provider.Samples.shown;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.DispatcherBus;
import dev.muster.bus.Envelope;
import dev.muster.bus.MemberBus;
import dev.muster.core.Observation;
import dev.muster.core.Order;
import dev.muster.core.member.Outlook;
import dev.muster.model.Expose;
import dev.muster.model.InstancePhase;
import dev.muster.model.Member;
import dev.muster.model.Plot;
import dev.muster.model.ReadyEndpoint;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Roll;
import dev.muster.model.Settings;
import dev.muster.model.Sighting;
import dev.muster.provider.Providers;
import dev.muster.provider.Samples;
import dev.muster.service.dispatcher.Sites.Site;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DispatcherTest {
    private static final Duration NEVER = Duration.ofMinutes(10);
    private static final Duration SHORT = Duration.ofMillis(30);

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final Sites sites = new Sites();
    private final Site east = sites.named("east");
    private final Site west = sites.named("west");
    private final List<ControllerBus.News> taken = new CopyOnWriteArrayList<>();
    private final Map<String, Sighting> reported = new ConcurrentHashMap<>();
    private final AtomicInteger refused = new AtomicInteger();
    private volatile boolean controllerAway;
    private long sequence;

    @AfterEach
    void close() {
        await(vertx.close());
    }

    @Test
    void ordersComeTrueAndOnlyNewsIsReported() {
        deploy(NEVER, 100);
        order(track("east", true), start("east", "a"), start("east", "b"));
        eventually(() -> assertThat(reported).containsOnlyKeys("a", "b"));
        order(stop("east", "a"));
        eventually(() -> assertThat(reported).containsEntry("a", shown("a", InstancePhase.STOPPED)));

        awaitCalls(east);

        assertThat(east.running).containsExactly("b");
        assertThat(taken.stream().flatMap(DispatcherTest::sightings)).hasSize(3);
    }

    @Test
    void aClusterThatIsMissingFromFreshOrdersIsHandedOverAndNotForgotten() {
        deploy(NEVER, 100);
        order(track("east", true), start("east", "a"));
        eventually(() -> assertThat(reported).containsKey("a"));
        assertThat(send(2, 0, track("east", true), start("east", "a"))).isTrue();
        awaitCalls(east);
        assertThat(east.handedOver).isFalse();

        assertThat(send(3, 0)).isTrue();

        assertThat(east.handedOver).isTrue();
        assertThat(east.forgotten).isFalse();
    }

    @Test
    void aMemberThatHasLapsedTakesNoOrdersAndThenNeedsThemAllAgain() {
        deploy(NEVER, 100);
        show(0, Long.MAX_VALUE);
        order(track("east", true), start("east", "a"));
        show(0, Long.MIN_VALUE);
        assertThatThrownBy(() -> send(1, 1)).hasMessage("This member stands aside.");
        show(1, Long.MAX_VALUE);
        assertThat(send(1, 1)).isFalse();
    }

    private void show(long stint, long goodUntil) {
        var card = new Member.Card("a", "a", "1", List.of(), null, null, List.of(), "");
        MemberBus.OUTLOOK.publish(
                vertx.eventBus(),
                new Outlook(new Member(card, stint, true, false, List.of()), Roll.EMPTY, goodUntil, Map.of(), 5000));
    }

    @Test
    void aRebootedHostGetsItsInstancesAgainAndStrangersAreLeftAlone() {
        deploy(NEVER, 100);
        east.running.add("stranger");
        order(track("east", true), start("east", "a"));
        eventually(() -> assertThat(reported).containsKey("a"));

        east.running.remove("a");

        eventually(() -> assertThat(east.running).containsExactlyInAnyOrder("a", "stranger"));
        assertThat(reported).containsOnlyKeys("a");
    }

    @Test
    void aGapOrAnUnannouncedEpochAsksForEverythingAndAnOlderEpochIsRefused() {
        deploy(NEVER, 100);
        assertThat(send(1, 1)).isFalse();
        assertThat(send(1, 0, track("east", true))).isTrue();
        assertThat(send(1, 2, start("east", "skipped"))).isFalse();
        assertThat(send(2, 1, start("east", "early"))).isFalse();
        assertThat(send(2, 0, track("east", true), start("east", "a"))).isTrue();
        assertThatThrownBy(() -> send(1, 0)).hasMessageContaining("epoch 2");
        assertThat(send(2, 1)).isTrue();

        eventually(() -> assertThat(east.running).containsExactly("a"));
        assertThat(east.epoch).isEqualTo(2);
    }

    @Test
    void aFreshStartReplacesAllOrdersAndWaitsForTheCallInFlight() {
        deploy(NEVER, 100);
        east.hung = true;
        order(track("east", true), start("east", "old"));
        eventually(() -> assertThat(east.calls).hasValue(1));

        send(2, 0, track("east", true), start("east", "new"), track("west", true), start("west", "w"));
        awaitCalls(west);
        assertThat(east.calls).hasValue(1);
        east.release();

        eventually(() -> assertThat(reported).containsOnlyKeys("new", "w"));
        assertThat(east.forgotten).isFalse();
    }

    @Test
    void aClusterIsNotCalledWhileItIsSilentOrUnregistered() {
        deploy(NEVER, 100);
        order(track("east", false), start("east", "a"), track("west", true), start("west", "w"));
        awaitCalls(west);
        assertThat(east.calls).hasValue(0);

        order(track("east", true));
        eventually(() -> assertThat(reported).containsEntry("a", running("a")));

        order(new Order.Untrack("east-uid"));
        int calls = east.calls.get();
        awaitCalls(west);
        assertThat(east.calls).hasValue(calls);
        assertThat(east.forgotten).isTrue();
        assertThat(east.running).containsExactly("a");
    }

    @Test
    void hungAndThrowingClustersDelayNoOther() {
        deploy(NEVER, 100);
        east.hung = true;
        sites.named("buggy").throwing = true;
        var unknown = new Order.Track(Samples.profile("odd", 1, "uninstalled", Resources.NONE, null), true);
        order(
                track("east", true),
                start("east", "a"),
                track("buggy", true),
                start("buggy", "b"),
                unknown,
                start("odd", "o"));
        order(track("west", true), start("west", "w"));

        awaitCalls(west);
        eventually(() -> assertThat(reported).containsOnlyKeys("w"));
        assertThat(east.calls).hasValue(1);

        sites.named("buggy").throwing = false;
        eventually(() -> assertThat(reported).containsOnlyKeys("w", "b"));
    }

    @Test
    void aCallThatTimesOutIsRepeated() {
        deploy(SHORT, 100);
        east.hung = true;
        order(track("east", true), start("east", "a"));
        awaitCalls(east);
        assertThat(reported).isEmpty();

        east.release();

        eventually(() -> assertThat(reported).containsEntry("a", running("a")));
    }

    @Test
    void callsInFlightAreBoundedOverall() {
        deploy(NEVER, 3);
        List<Site> hung =
                IntStream.range(0, 8).mapToObj(i -> sites.named("c" + i)).toList();
        hung.forEach(site -> site.hung = true);
        order(IntStream.range(0, 8)
                .boxed()
                .flatMap(i -> Stream.of(track("c" + i, true), start("c" + i, "i" + i)))
                .toArray(Order[]::new));

        eventually(
                () -> assertThat(hung).filteredOn(site -> site.calls.get() > 0).hasSize(3));
        order();
        assertThat(hung).filteredOn(site -> site.calls.get() > 0).hasSize(3);

        hung.forEach(Site::release);
        eventually(() -> assertThat(reported).hasSize(8));
    }

    @Test
    void clustersThatFailedBeforeLeaveRoomForTheOthers() {
        deploy(NEVER, 4);
        // A cluster in the first orders would be sent a map too, beside the calls that are counted here.
        order();
        List<Site> bad =
                IntStream.range(0, 8).mapToObj(i -> sites.named("c" + i)).toList();
        bad.forEach(site -> site.throwing = true);
        IntStream.range(0, 8).forEach(i -> order(track("c" + i, true), start("c" + i, "i" + i)));
        eventually(() -> assertThat(bad).allMatch(site -> site.calls.get() > 0));
        for (Site site : bad) {
            site.hung = true;
            site.throwing = false;
        }

        order(track("west", true), start("west", "w"));
        awaitCalls(west);

        eventually(
                () -> assertThat(bad).filteredOn(site -> !site.held.isEmpty()).hasSize(1));
    }

    @Test
    void newsIsKeptUntilItIsAcknowledgedAndTheLatestWins() {
        deploy(NEVER, 100);
        controllerAway = true;
        order(track("east", true), start("east", "a"), start("east", "b"), start("east", "left"));
        eventually(() -> assertThat(refused).hasPositiveValue());
        order(stop("east", "a"), new Order.Leave("east-uid", "left"));
        eventually(() -> assertThat(east.running).doesNotContain("a"));
        int before = refused.get();
        eventually(() -> assertThat(refused).hasValueGreaterThan(before + 1));

        controllerAway = false;

        eventually(() -> assertThat(taken.stream().flatMap(DispatcherTest::sightings))
                .containsExactlyInAnyOrder(shown("a", InstancePhase.STOPPED), running("b")));
    }

    @Test
    void newsOfManyClustersTravelsTogetherInBoundedMessages() {
        deploy(NEVER, 100);
        controllerAway = true;
        var orders = new ArrayList<>(List.of(track("east", true)));
        for (int i = 0; i < 2500; i++) orders.add(start("east", "e" + i));
        for (int i = 0; i < 300; i++) orders.addAll(List.of(track("c" + i, true), start("c" + i, "i" + i)));
        order(orders.toArray(Order[]::new));
        eventually(() -> assertThat(east.running).hasSize(2500));

        controllerAway = false;

        eventually(() -> assertThat(reported).hasSize(2800));
        assertThat(taken).hasSizeLessThan(10).allMatch(news -> sightings(news).count() <= Outbox.MOST_SIGHTINGS);
    }

    @Test
    void logsAreServedOrRefusedWithTheReason() {
        deploy(SHORT, 100);
        west.hung = true;
        order(track("east", true), track("west", true), track("north", false));

        assertThat(logs("east")).isEqualTo("7 lines of a");
        assertThat(logs("west")).contains("CLUSTER_NOT_ANSWERING", "no answer within 30ms");
        assertThat(logs("north")).contains("CLUSTER_NOT_ANSWERING", "north");
        assertThat(logs("unknown")).contains("NOT_FOUND");
    }

    @Test
    void mapsFollowTheEndpointsAndAHungClusterGetsItsOwnLater() {
        deploy(SHORT, 100);
        west.hung = true;
        Ref instance = Samples.berth("a", null).instance();
        var endpoint = new ReadyEndpoint(
                instance.namespace(), "web", "a", 0, "east", "default", "http", "127.0.0.1", 80, Expose.PUBLIC);
        order(track("east", true), track("west", true), start("east", "a"), start("west", "b"));

        order(new Order.Advertise("east-uid", instance, List.of(endpoint)));
        eventually(() -> assertThat(east.map.endpoints()).containsExactly(endpoint));
        west.hung = false;
        eventually(() -> assertThat(west.map.endpoints()).containsExactly(endpoint));

        order(new Order.Advertise("east-uid", instance, List.of()));
        eventually(() -> assertThat(List.of(east, west))
                .allMatch(site -> site.map.endpoints().isEmpty()));
    }

    @Test
    void aVolumeIsErasedOnceItIsFreeAndReportedUntilTheControllerHears() {
        deploy(NEVER, 100);
        var plot = new Plot("default", "a", null);
        east.volumes.add(plot);
        east.running.add("a");
        controllerAway = true;
        order(track("east", true), new Order.Erase("east-uid", plot));

        east.running.remove("a");
        eventually(() -> assertThat(east.volumes).isEmpty());
        controllerAway = false;

        eventually(() -> assertThat(taken.stream().flatMap(news -> news.observations().stream()))
                .anyMatch(seen -> seen instanceof Observation.VolumesErased erased
                        && erased.plots().equals(List.of(plot))));
    }

    private void deploy(Duration timeout, int mostCalls) {
        await(ControllerBus.OBSERVE.serve(vertx.eventBus(), this::observe));
        Settings settings = Samples.settings(Duration.ofMillis(10), timeout, new Settings.Providers.Fake(false, null));
        await(vertx.deployVerticle(
                new DispatcherVerticle("dispatcher-1", settings, new Providers(List.of(sites)), mostCalls)));
    }

    private Future<ControllerBus.Acknowledgement> observe(ControllerBus.News news) {
        if (controllerAway) {
            refused.incrementAndGet();
            return Future.failedFuture("the database is away");
        }
        taken.add(news);
        sightings(news).forEach(sighting -> reported.put(sighting.uid(), sighting));
        return Future.succeededFuture(new ControllerBus.Acknowledgement(
                Collections.nCopies(news.observations().size(), true)));
    }

    private void order(Order... orders) {
        assertThat(send(1, sequence++, orders)).isTrue();
    }

    private boolean send(long epoch, long number, Order... orders) {
        return await(DispatcherBus.ORDERS
                .of("dispatcher-1")
                .ask(vertx.eventBus(), new DispatcherBus.Orders("test", epoch, number, List.of(orders))));
    }

    private String logs(String cluster) {
        var query = new DispatcherBus.LogQuery(cluster + "-uid", Samples.berth("a", null), 7);
        return await(DispatcherBus.LOGS.of("dispatcher-1").ask(vertx.eventBus(), query))
                .fold(text -> text, problem -> problem.code() + " " + problem.detail());
    }

    /** Lets several intervals pass, as counted by a cluster that is being called. */
    private static void awaitCalls(Site site) {
        int before = site.calls.get();
        eventually(() -> assertThat(site.calls).hasValueGreaterThan(before + 3));
    }

    private static Stream<Sighting> sightings(ControllerBus.News news) {
        return news.observations().stream()
                .filter(Observation.InstancesSeen.class::isInstance)
                .flatMap(seen -> ((Observation.InstancesSeen) seen).sightings().stream());
    }

    private static Order track(String cluster, boolean answering) {
        return new Order.Track(Samples.profile(cluster, 1, "sites", Resources.NONE, null), answering);
    }

    private static Order start(String cluster, String uid) {
        return new Order.Start(cluster + "-uid", Samples.assignment(uid, null));
    }

    private static Order stop(String cluster, String uid) {
        return new Order.Stop(cluster + "-uid", Samples.berth(uid, null));
    }
}
