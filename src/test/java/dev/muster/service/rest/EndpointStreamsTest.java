package dev.muster.service.rest;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.bus.Envelope;
import dev.muster.bus.StoreBus;
import dev.muster.format.Json;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Outcome;
import dev.muster.model.Page;
import dev.muster.model.Workload;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The watch of endpoints over a scripted store: what makes it read, and what it does when a read or a notice is lost. */
@Tag("backends")
class EndpointStreamsTest {
    private static final Key WEB = new Key("default", "web");
    private static final Duration NEVER = Duration.ofHours(1);
    private static final Workload WORKLOAD = Json.read("""
            {"metadata": {"name": "web", "uid": "w"}, "spec": {"run": {"vm": {"image": "a"}, "ports": [{"name": "http"}]}}, "status": {"version": 1}}""", Workload.class);

    private final Vertx vertx = Envelope.install(Vertx.vertx());
    private final List<Wire> wires = new ArrayList<>();
    private final List<String> reads = new CopyOnWriteArrayList<>();

    /** Also the port of the one instance. */
    private volatile int revision = 1;

    private volatile boolean away;
    private int port;

    @AfterEach
    void stop() throws IOException {
        for (Wire wire : wires) wire.close();
        await(vertx.close());
    }

    @Test
    void onlyACommitThatTouchesTheWorkloadCausesAReadAndItsWatchersShareThat() throws IOException {
        start(NEVER);
        commit(WEB);
        Wire first = watch("web");
        eventually(() -> assertThat(reads).hasSize(2));
        Wire second = watch("web");
        eventually(() -> assertThat(reads).hasSize(4));
        watch("other");
        eventually(() -> assertThat(reads).hasSize(6));
        assertThat(open("web").reply()).contains(" 429 ");
        reads.clear();

        for (int i = 0; i < 50; i++) commit(new Key("default", "unrelated"));
        commit(WEB);

        for (Wire wire : List.of(first, second)) wire.until("\"port\":53");
        assertThat(reads).containsExactly("web");
    }

    @Test
    void aGapBetweenNoticesCausesARead() throws IOException {
        start(NEVER);
        Wire wire = watch("web");
        eventually(() -> assertThat(reads).hasSize(2));

        revision = 2;
        commit(new Key("default", "unrelated"));

        assertThat(wire.until("\"port\":3")).contains("id: 3");
    }

    @Test
    void theSweepMakesUpForALostNoticeAndAFailedReadIsNoEmptyList() throws IOException {
        start(Duration.ofMillis(20));
        Wire wire = watch("web");
        wire.until("\"revision\":1}");

        away = true;
        revision = 2;
        reads.clear();
        eventually(() -> assertThat(reads).hasSizeGreaterThan(2));
        away = false;

        assertThat(wire.until("\"port\":2")).containsOnlyOnce("data:");
    }

    private void commit(Key workload) {
        int before = revision;
        revision = before + 1;
        StoreBus.TOUCHED.publish(vertx.eventBus(), new StoreBus.Touched(before, before + 1, Set.of(workload)));
    }

    private Wire watch(String workload) throws IOException {
        Wire wire = open(workload);
        assertThat(wire.until("data:")).contains(" 200 ");
        return wire;
    }

    private Wire open(String workload) throws IOException {
        var wire = new Wire(port);
        wires.add(wire);
        return wire.head(
                "GET /api/v1/namespaces/default/workloads/" + workload + "/endpoints/stream",
                "Authorization: Bearer secret");
    }

    private void start(Duration sweep) {
        EventBus bus = vertx.eventBus();
        await(StoreBus.GET.serve(bus, lookup -> Future.succeededFuture(new Outcome.Ok<>(WORKLOAD))));
        await(StoreBus.EVENTS.serve(
                bus,
                query -> Future.succeededFuture(
                        new Outcome.Ok<>(new StoreBus.EventPage(List.of(), revision, revision)))));
        await(StoreBus.LIST.serve(bus, query -> {
            int now = revision;
            reads.add(query.workload());
            return away
                    ? Future.failedFuture("away")
                    : Future.succeededFuture(new Outcome.Ok<>(new Page<>(List.of(instance(now)), null, now)));
        }));
        port = LonePort.open(vertx, new Limits(100, 1000, 3, NEVER, sweep));
    }

    private static Instance instance(int listening) {
        return Json.read("""
                {"metadata": {"name": "web-0"},
                 "spec": {"workload": "web", "workloadUid": "w", "index": 0, "version": 1, "cluster": "c", "clusterNamespace": "default", "clusterUid": "u"},
                 "status": {"phase": "Running", "passing": true, "endpoints": [{"name": "http", "host": "localhost", "port": %d}]}}""".formatted(listening), Instance.class);
    }
}
