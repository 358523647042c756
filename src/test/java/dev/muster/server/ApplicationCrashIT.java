package dev.muster.server;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The simulator outlives the server, so it can tell what was really started. */
@Tag("backends")
class ApplicationCrashIT {
    private static final String SHOP = "namespaces/default/applications/shop";
    private static final String FILES = """
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: quick}, spec: {provider: fake}}
            ---
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: slow}, spec: {provider: fake, fake: {startDelay: 1h}}}
            ---
            apiVersion: muster/v1
            kind: Application
            metadata: {name: shop}
            spec:
              placement: {where: {cluster: [quick]}}
              components:
                - {alias: web, run: {container: {image: web}}}
                - {alias: api, run: {container: {image: api}}, placement: {where: {cluster: [slow]}}}
                - {alias: db, run: {container: {image: db}}}
              dependencies: {startupOrders: [{aliases: [db, api, web]}], terminationBehaviour: terminateAll}
            """;

    @Test
    void aDeploymentThatIsCutShortFinishesInOrder(@TempDir Path data) {
        try (var simulator = MusterProcess.start("simulator", "--listen", "127.0.0.1:0")) {
            String address = simulator.awaitLine("The simulator is listening at ");
            var simulated = new Api("http://" + address, "");
            try (var server = MusterProcess.serve(
                    data,
                    "providers.fake.enabled=true",
                    "providers.fake.simulator=" + address,
                    "collector.interval=200ms",
                    "collector.misses=100")) {
                server.api().apply(FILES).ok();
                eventually(() -> assertThat(starts(simulated)).containsExactly("shop.api 1", "shop.db 1"));

                server.kill();
                server.restart();
                Api api = server.api();
                assertThat(api.get(SHOP).ok().at("/status/parts"))
                        .extracting(part -> part.get("phase").asText())
                        .containsExactly("Active", "Starting", "Waiting");
                assertThat(starts(simulated)).hasSize(2);

                api.patch("namespaces/default/clusters/slow", "{\"spec\": {\"fake\": {\"startDelay\": \"0s\"}}}")
                        .ok();
                eventually(
                        () -> assertThat(api.get(SHOP).ok().at("/status/phase").asText())
                                .isEqualTo("Active"));
                assertThat(starts(simulated)).containsExactly("shop.api 1", "shop.db 1", "shop.web 1");
                assertThat(api.events())
                        .filteredOn(event -> event.get("type")
                                .asText()
                                .matches("InstanceScheduled|Component(Active|Inactive|Term.*)"))
                        .extracting(event -> event.get("type").asText() + " "
                                + event.at("/data/workload").asText())
                        .containsExactly(
                                "InstanceScheduled shop.db",
                                "ComponentActive shop.db",
                                "InstanceScheduled shop.api",
                                "ComponentActive shop.api",
                                "InstanceScheduled shop.web",
                                "ComponentActive shop.web");
            }
        }
    }

    private static List<String> starts(Api simulator) {
        return simulator.list("/instances").stream()
                .map(trace -> trace.get("name").asText().replaceFirst("-.*", "") + " " + trace.get("starts"))
                .sorted()
                .toList();
    }
}
