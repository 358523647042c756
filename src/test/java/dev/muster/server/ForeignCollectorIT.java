package dev.muster.server;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.proto.centaurus.ClusterState;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.Peer;
import dev.muster.testing.Api;
import dev.muster.testing.ForeignCollector;
import dev.muster.testing.ForeignCollector.Answer;
import dev.muster.testing.MusterProcess;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged server, with another program as its collector. */
@Tag("backends")
class ForeignCollectorIT {
    private static final String CLUSTERS = "namespaces/default/clusters/";

    private static Vertx vertx;
    private static ForeignCollector collector;
    private static MusterProcess server;
    private static Api api;

    @BeforeAll
    static void start(@TempDir Path data) {
        vertx = Vertx.vertx();
        collector = new ForeignCollector(vertx);
        server = MusterProcess.serve(
                data,
                "collector.address=" + collector.address(),
                "delivery.backoff=10ms",
                "grpc.anonymousCollectors=true");
        api = server.api();
    }

    @AfterAll
    static void stop() {
        if (server != null) server.close();
        await(vertx.close());
    }

    @Test
    void aRefusedRegistrationIsUnavailableAfterExactlySixAttemptsAndHealsOnAcceptance() {
        collector.answer("new", Answer.REFUSE);
        register("new");
        awaitPhase("new", "Unavailable");
        assertThat(status("new").has("homeScheduler")).isFalse();
        // The collector numbers its refusals, so the event says how many it had seen by then.
        assertThat(messages("new", "ClusterStatusChanged"))
                .singleElement()
                .asString()
                .startsWith("Unavailable")
                .endsWith("at attempt 6");

        collector.answer("new", Answer.ACCEPT);
        awaitPhase("new", "Ready");
        assertThat(status("new").path("homeScheduler").asText()).isEqualTo("scheduler-1");
    }

    @Test
    void aRefusedChangeDetachesTheClusterUntilItIsAccepted() {
        register("changed");
        awaitPhase("changed", "Ready");
        int before = collector.attempts("changed").size();
        collector.answer("changed", Answer.REFUSE);
        api.patch(CLUSTERS + "changed", "{\"spec\": {\"region\": \"eu-north\"}}")
                .ok();
        awaitPhase("changed", "Unavailable");
        assertThat(status("changed").has("homeScheduler")).isFalse();
        assertThat(messages("changed", "ClusterDetached"))
                .singleElement()
                .asString()
                .endsWith("at attempt " + (before + 6));

        collector.answer("changed", Answer.ACCEPT);
        awaitPhase("changed", "Ready");
        assertThat(messages("changed", "ClusterAttached")).hasSize(2);
        assertThat(collector
                        .attempts("changed")
                        .get(before)
                        .getClusterSpec()
                        .getRegion()
                        .getRegion())
                .isEqualTo("eu-north");
    }

    @Test
    void anUnregistrationThatCannotBeDeliveredCompletesAndIsDeliveredLaterEvenAfterACrash() {
        for (String name : List.of("soon", "late", "kept")) {
            register(name);
            awaitPhase(name, "Ready");
            collector.answer(name, Answer.GRPC_ERROR);
        }
        for (String name : List.of("soon", "late")) {
            assertThat(api.delete(CLUSTERS + name).status()).isEqualTo(204);
            assertThat(api.get(CLUSTERS + name).status()).isEqualTo(404);
            eventually(() -> assertThat(collector.attempts(name)).hasSizeGreaterThan(6));
        }
        collector.answer("soon", Answer.ACCEPT);
        eventually(() -> assertThat(collector.accepted()).contains("soon Deleted"));

        server.kill();
        collector.answer("late", Answer.ACCEPT);
        int keptAttempts = collector.attempts("kept").size();
        server.restart();
        api = server.api();
        eventually(() -> assertThat(collector.accepted()).contains("late Deleted"));

        eventually(() -> assertThat(collector.attempts("kept")).hasSizeGreaterThan(keptAttempts + 1));
        assertThat(status("kept").path("phase").asText())
                .as("a refused resend counts for nothing")
                .isEqualTo("Ready");
    }

    @Test
    void itsReportsDetachAndAttachAClusterAndRegisterNone() {
        register("watched");
        awaitPhase("watched", "Ready");
        assertThat(report("watched", 3)).isOne();
        assertThat(status("watched").path("phase").asText()).isEqualTo("Unreachable");
        assertThat(status("watched").has("homeScheduler")).isFalse();
        assertThat(report("watched", 1)).isOne();
        assertThat(status("watched").has("homeScheduler")).isTrue();

        assertThat(report("stranger", 1)).isZero();
        assertThat(api.get(CLUSTERS + "stranger").status()).isEqualTo(404);
    }

    private static long report(String cluster, int state) {
        var caller = new Caller(vertx, new Peer(server.grpc(), null));
        var message = ClusterState.newBuilder()
                .setNameSpace("default")
                .setName(cluster)
                .setState(state)
                .build();
        return await(caller.call(CollectorProtocols.UPDATE_STATUS, message, Duration.ofMinutes(1))
                        .eventually(caller::close))
                .getReturnCode();
    }

    private static void register(String name) {
        api.put(CLUSTERS + name, "{\"spec\": {\"provider\": \"external\"}}").ok();
    }

    private static void awaitPhase(String name, String phase) {
        eventually(() -> assertThat(status(name).path("phase").asText()).isEqualTo(phase));
    }

    private static JsonNode status(String name) {
        return api.get(CLUSTERS + name).ok().path("status");
    }

    private static List<String> messages(String name, String type) {
        return api.events().stream()
                .filter(event -> event.path("name").asText().equals(name)
                        && event.path("type").asText().equals(type))
                .map(event -> event.path("message").asText())
                .toList();
    }
}
