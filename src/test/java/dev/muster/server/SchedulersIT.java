package dev.muster.server;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.HostPort;
import dev.muster.proto.reports.ClusterStateReport;
import dev.muster.proto.reports.InstanceStateReport;
import dev.muster.proto.scheduler.PlacementOffer;
import dev.muster.proto.scheduler.ProbeRequest;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import dev.muster.rpc.StateMessages;
import dev.muster.rpc.scheduling.SchedulingProtocol;
import dev.muster.testing.Api;
import dev.muster.testing.ForeignScheduler;
import dev.muster.testing.MusterProcess;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Schedulers in other processes, and the reports that such programs send. Each test has a namespace of its own. */
@Tag("backends")
class SchedulersIT {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static Vertx vertx;
    private static MusterProcess server;
    private static Api api;

    @BeforeAll
    static void start(@TempDir Path data) {
        vertx = Vertx.vertx();
        server = MusterProcess.serve(data, "scheduler.token=for-schedulers", "scheduler.timeout=30s");
        api = server.api();
    }

    @AfterAll
    static void stop() {
        server.close();
        await(vertx.close());
    }

    @Test
    void placementGoesThroughASecondProcessAndOutlivesIt() {
        try (var first = scheduler("127.0.0.1:0")) {
            String address = first.awaitLine("The scheduler is listening at ");
            var stranger = new Caller(vertx, new Peer(HostPort.parse(address), "another"));
            assertThatThrownBy(() ->
                            await(stranger.call(SchedulingProtocol.PROBE, ProbeRequest.getDefaultInstance(), PATIENCE)))
                    .hasMessageContainingAll("UNAUTHENTICATED", "scheduler.token");
            join("west", address);
            assertThat(place("west", "one", 1).status()).isEqualTo(201);
            Api.Answer tooBig = place("west", "big", 5);
            assertThat(tooBig.status()).isEqualTo(409);
            assertThat(tooBig.body()).contains("west/site lacks 2 of cpu");

            first.kill();
            assertThat(place("west", "two", 1).status()).isEqualTo(201);
            assertThat(status("schedulers/west", "phase")).isEqualTo("Unreachable");
            assertThat(status("namespaces/west/clusters/site", "homeScheduler")).isEqualTo("scheduler-1");

            try (var second = scheduler(address)) {
                eventually(() -> assertThat(status("namespaces/west/clusters/site", "homeScheduler"))
                        .isEqualTo("west"));
                assertThat(place("west", "three", 2).status()).isEqualTo(201);
                assertThat(place("west", "four", 1).status()).isEqualTo(409);
                assertThat(second.stop()).isZero();
            }
        } finally {
            api.delete("schedulers/west");
        }
    }

    @Test
    void anErrorReachesTheClientAndAWrongProposalIsRejected() {
        try (var foreign = new ForeignScheduler(vertx)) {
            foreign.offer(PlacementOffer.newBuilder().setError("the moon is wrong"));
            String uid = join("east", foreign.address().toString());
            assertFails(1, "the moon is wrong");
            foreign.onPlace((request, response) -> response.status(GrpcStatus.INTERNAL)
                    .statusMessage("out of order")
                    .end());
            assertFails(1, "out of order");
            foreign.offer(proposing("no-such-cluster"));
            assertFails(1, "not in its pool");
            foreign.offer(proposing(uid));
            assertFails(5, "without room");
            assertThat(place("east", "web", 4).status()).isEqualTo(201);
            assertThat(foreign.authorizations()).containsExactly("Bearer for-schedulers");
        } finally {
            api.delete("schedulers/east");
        }
    }

    @Test
    void aClustersOwnSoftwareReportsOverGrpc() {
        var caller = new Caller(vertx, new Peer(server.grpc(), server.token()));
        api.put("namespaces/edge/clusters/site", "{\"spec\": {\"provider\": \"external\"}}")
                .ok();
        eventually(() ->
                assertThat(status("namespaces/edge/clusters/site", "phase")).isEqualTo("Ready"));
        var cluster = ClusterStateReport.newBuilder().setNamespace("edge").setName("site");
        cluster.getRoomBuilder().addNodesBuilder().setName("n1").setReady(true).putTotal("cpu", 2000);
        assertThat(report(caller, cluster)).isTrue();
        assertThat(report(caller, cluster)).isFalse();

        place("edge", "web", 2).ok();
        JsonNode placed = api.list("namespaces/edge/instances").get(0);
        assertThat(placed.at("/spec/node").asText()).isEqualTo("n1");
        var instance = InstanceStateReport.newBuilder()
                .setNamespace("edge")
                .setName(placed.at("/metadata/name").asText())
                .setPhase(InstanceStateReport.Phase.PHASE_RUNNING)
                .setReady(true);
        assertThat(report(caller, instance)).isTrue();
        assertThat(status("namespaces/edge/instances/" + instance.getName(), "phase"))
                .isEqualTo("Running");
        report(caller, cluster.setHealth(ClusterStateReport.State.STATE_DOWN).setReason("no\0power"));
        assertThat(status("namespaces/edge/clusters/site", "reason")).isEqualTo("no power");

        assertThatThrownBy(() -> report(caller, instance.setUid("another")))
                .hasMessageContaining("FAILED_PRECONDITION");
        assertThatThrownBy(() -> report(caller, instance.clearPhase())).hasMessageContaining("INVALID_ARGUMENT: phase");
        assertThatThrownBy(() -> report(caller, cluster.setName("nowhere"))).hasMessageContaining("NOT_FOUND");
        cluster.getRoomBuilder().putTotal("cpus", 1);
        assertThatThrownBy(() -> report(caller, cluster)).hasMessageContaining("INVALID_ARGUMENT: counter cpus");
        assertThatThrownBy(() -> report(new Caller(vertx, new Peer(server.grpc(), "for-schedulers")), cluster))
                .hasMessageContaining("UNAUTHENTICATED");
    }

    private static MusterProcess scheduler(String address) {
        return MusterProcess.start(
                "serve", "--parts", "scheduler", "--grpc", address, "--set", "scheduler.token=for-schedulers");
    }

    /** Adds a scheduler, and pins to it the only cluster of the namespace of that name. Gives the cluster's uid. */
    private static String join(String name, String address) {
        api.put("schedulers/" + name, "{\"spec\": {\"address\": \"%s\"}}".formatted(address))
                .ok();
        String path = "namespaces/%s/clusters/site".formatted(name);
        JsonNode cluster = api.put(
                        path,
                        "{\"spec\": {\"provider\": \"external\", \"homeScheduler\": \"%s\", \"capacity\": {\"cpu\": 4}}}"
                                .formatted(name))
                .ok();
        eventually(() -> assertThat(status(path, "homeScheduler")).isEqualTo(name));
        return cluster.at("/metadata/uid").asText();
    }

    private static Api.Answer place(String namespace, String name, int cores) {
        return api.put(
                "namespaces/%s/workloads/%s".formatted(namespace, name),
                "{\"spec\": {\"run\": {\"container\": {\"image\": \"web\"}}, \"resources\": {\"cpu\": %d}}}"
                        .formatted(cores));
    }

    private static void assertFails(int cores, String text) {
        Api.Answer answer = place("east", "web", cores);
        assertThat(answer.status()).isEqualTo(502);
        assertThat(answer.body()).contains("SchedulerFailed", text);
        assertThat(api.list("namespaces/east/workloads")).isEmpty();
        assertThat(api.list("namespaces/east/instances")).isEmpty();
    }

    private static PlacementOffer.Builder proposing(String uid) {
        return PlacementOffer.newBuilder()
                .addCandidates(
                        PlacementOffer.Candidate.newBuilder().setClusterUid(uid).setFits(1));
    }

    private static String status(String path, String field) {
        return api.get(path).ok().path("status").path(field).asText();
    }

    private static boolean report(Caller caller, ClusterStateReport.Builder report) {
        return await(caller.call(StateMessages.REPORT_CLUSTER, report.build(), PATIENCE))
                .getChanged();
    }

    private static boolean report(Caller caller, InstanceStateReport.Builder report) {
        return await(caller.call(StateMessages.REPORT_INSTANCE, report.build(), PATIENCE))
                .getChanged();
    }
}
