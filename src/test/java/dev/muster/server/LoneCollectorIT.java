package dev.muster.server;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class LoneCollectorIT {
    @Test
    void aCollectorThatRestartsEmptyGetsEveryProfileAgain(@TempDir Path data, @TempDir Path host) throws IOException {
        String address = freeAddress();
        try (var server = MusterProcess.serve(
                        data,
                        "providers.fake.enabled=true",
                        "collector.address=" + address,
                        "collector.token=for-collectors");
                var first = collector(server, address, "first")) {
            Api api = server.api();
            first.awaitLine("The collector is listening at " + address);
            api.put("namespaces/default/clusters/sound", "{\"spec\": {\"provider\": \"fake\"}}")
                    .ok();
            api.put("namespaces/default/clusters/rack", "{\"spec\": {\"provider\": \"nodes\"}}")
                    .ok();
            api.put(
                            "namespaces/default/clusters/hung",
                            "{\"spec\": {\"provider\": \"fake\", \"fake\": {\"state\": \"hung\"}}}")
                    .ok();
            awaitPhase(api, "sound", "Ready");
            awaitPhase(api, "rack", "Unreachable");
            awaitPhase(api, "hung", "Unreachable");

            first.kill();
            // Nothing changes this profile, so only a collector that was sent it again can find the agent.
            try (var second = collector(server, address, "second");
                    var agent = server.agent("rack", host)) {
                awaitPhase(api, "rack", "Ready");
                assertThat(api.get("namespaces/default/clusters/rack").ok().at("/status/room/nodes"))
                        .hasSize(1);
                agent.stop();
                awaitPhase(api, "rack", "Unreachable");
                assertThat(api.get("namespaces/default/clusters/rack").body()).containsIgnoringCase("agent");
                assertThat(second.stop()).isZero();
            }
        }
    }

    private static MusterProcess collector(MusterProcess server, String address, String name) {
        String token = server.api()
                .send("POST", "tokens", "{metadata: {name: %s}, spec: {role: collector}}".formatted(name))
                .ok()
                .get("secret")
                .asText();
        return MusterProcess.start(
                Map.of("MUSTER_CONTROLLER_TOKEN", token, "MUSTER_COLLECTOR_TOKEN", "for-collectors"),
                "serve",
                "--parts",
                "collector",
                "--grpc",
                address,
                "--set",
                "controller.address=" + server.grpc(),
                "--set",
                "collector.interval=100ms",
                "--set",
                "collector.timeout=2s",
                "--set",
                "collector.misses=1");
    }

    private static void awaitPhase(Api api, String cluster, String phase) {
        eventually(() -> {
            JsonNode status =
                    api.get("namespaces/default/clusters/" + cluster).ok().path("status");
            assertThat(status.path("phase").asText()).as(status.toString()).isEqualTo(phase);
        });
    }

    /** The server must know the collector's address, and the collector the server's token, which its first start makes. */
    private static String freeAddress() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + socket.getLocalPort();
        }
    }
}
