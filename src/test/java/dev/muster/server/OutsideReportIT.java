package dev.muster.server;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.proto.centaurus.ClusterState;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.Peer;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another program reports on a cluster that the packaged server polls. */
@Tag("backends")
class OutsideReportIT {
    @Test
    void anOutsideReportHoldsUntilAPollDisagrees(@TempDir Path data) {
        Vertx vertx = Vertx.vertx();
        try (var server = MusterProcess.serve(data, "providers.fake.enabled=true", "collector.interval=200ms")) {
            Api api = server.api();
            var caller = new Caller(vertx, new Peer(server.grpc(), server.token()));
            api.put("namespaces/default/clusters/sound", "{\"spec\": {\"provider\": \"fake\"}}")
                    .ok();
            api.put(
                            "namespaces/default/clusters/broken",
                            "{\"spec\": {\"provider\": \"fake\", \"fake\": {\"state\": \"down\"}}}")
                    .ok();
            api.put("namespaces/default/clusters/unpolled", "{\"spec\": {\"provider\": \"external\"}}")
                    .ok();
            eventually(() -> assertThat(api.get("summary")
                            .ok()
                            .path("clusters")
                            .path("Ready")
                            .asInt())
                    .isEqualTo(2));
            eventually(() -> assertThat(phase(api, "broken")).isEqualTo("Down"));

            report(caller, "unpolled", 2);
            report(caller, "sound", 2);
            report(caller, "broken", 1);

            eventually(() -> assertThat(moves(api, "sound"))
                    .containsExactly("ClusterAttached", "ClusterDetached", "ClusterAttached"));
            eventually(() -> assertThat(moves(api, "broken")).containsExactly("ClusterAttached", "ClusterDetached"));
            assertThat(phase(api, "broken")).isEqualTo("Down");
            assertThat(phase(api, "unpolled")).isEqualTo("Down");
        } finally {
            await(vertx.close());
        }
    }

    private static void report(Caller caller, String cluster, int state) {
        var message = ClusterState.newBuilder().setName(cluster).setState(state).build();
        assertThat(await(caller.call(CollectorProtocols.UPDATE_STATUS, message, Duration.ofMinutes(1)))
                        .getReturnCode())
                .isOne();
    }

    private static String phase(Api api, String cluster) {
        return api.get("namespaces/default/clusters/" + cluster)
                .ok()
                .at("/status/phase")
                .asText();
    }

    private static List<String> moves(Api api, String cluster) {
        return api.events().stream()
                .filter(event -> event.path("name").asText().equals(cluster))
                .map(event -> event.path("type").asText())
                .filter(type -> type.endsWith("tached"))
                .toList();
    }
}
