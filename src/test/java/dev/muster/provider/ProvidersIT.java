package dev.muster.provider;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Providers {@code fake} and {@code external} through the whole server. Each test has a namespace of its own. */
@Tag("backends")
class ProvidersIT {
    private static MusterProcess server;
    private static Api api;

    @BeforeAll
    static void serve(@TempDir Path data) {
        server = MusterProcess.serve(
                data,
                "providers.fake.enabled=true",
                "collector.interval=100ms",
                "collector.timeout=500ms",
                "collector.misses=2",
                "failover.after=1h");
        api = server.api();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void instancesOutliveEveryFaultOfTheirClusterAndOrdersWaitForItsReturn() {
        cluster("faults", "east", "fake", "{\"nodes\": 2, \"startDelay\": \"50ms\"}");
        workload("faults", 3, "");
        List<String> names = eventuallyGet(() -> ready("faults", 3));

        for (List<String> fault : List.of(
                List.of("down", "Down"), List.of("unreachable", "Unreachable"), List.of("hung", "Unreachable"))) {
            turn("faults", "east", fault.get(0), fault.get(1));
            assertThat(logs("faults", names.get(0)).status()).isEqualTo(502);
            turn("faults", "east", "ready", "Ready");
            eventually(() -> assertThat(ready("faults", 3)).isEqualTo(names));
        }
        eventually(() -> assertThat(logs("faults", names.get(0)).body()).contains("nginx:1.27", "ready"));

        turn("faults", "east", "down", "Down");
        assertThat(api.delete("namespaces/faults/workloads/web").status()).isEqualTo(202);
        assertThat(live("faults")).hasSize(3);
        turn("faults", "east", "ready", "Ready");
        eventually(() ->
                assertThat(api.get("namespaces/faults/workloads/web").status()).isEqualTo(404));
    }

    @Test
    void workMovesOffAClusterThatIsDownAndTheSurplusStopsOnItsReturn() {
        cluster("moves", "east", "fake", "{}");
        workload("moves", 2, ", \"failover\": {\"after\": \"0s\"}");
        eventually(() -> ready("moves", 2));
        cluster("moves", "west", "fake", "{}");

        turn("moves", "east", "down", "Down");
        eventually(() -> assertThat(places("moves"))
                .containsExactlyInAnyOrder("east Lost", "east Lost", "west Running", "west Running"));

        turn("moves", "east", "ready", "Ready");
        eventually(() -> assertThat(places("moves")).containsExactly("west Running", "west Running"));
    }

    @Test
    void anInstanceThatCrashesAtEveryStartMovesToAnotherCluster() {
        cluster("crashes", "bad", "fake", "{\"failStarts\": true}");
        workload("crashes", 1, "");
        eventually(() -> assertThat(live("crashes"))
                .anyMatch(instance -> instance.path("status").toString().contains("failStarts")));

        cluster("crashes", "good", "fake", "{}");

        eventually(() -> assertThat(places("crashes")).containsExactly("good Running"));
    }

    @Test
    void anotherProgramRunsTheInstancesOfAnExternalCluster() {
        cluster("outside", "far", "external", "null");
        workload("outside", 1, "");
        assertThat(places("outside")).containsExactly("far Scheduled");
        String name = live("outside").get(0).at("/metadata/name").asText();
        String report = "namespaces/outside/instances/" + name + "/report";

        api.post(report, """
                {"phase": "Running", "ready": true, "endpoints": [{"name": "http", "host": "127.0.0.1", "port": 8080}]}""").ok();
        assertThat(ready("outside", 1)).containsExactly(name);
        assertThat(live("outside").get(0).at("/status/endpoints/0/port").asInt())
                .isEqualTo(8080);
        assertThat(logs("outside", name).status()).isBetween(400, 499);

        assertThat(api.delete("namespaces/outside/workloads/web").status()).isEqualTo(202);
        assertThat(places("outside")).containsExactly("far Stopping");
        assertThat(api.post(report, "{\"phase\": \"Stopped\"}").status()).isBetween(200, 299);
        eventually(() ->
                assertThat(api.get("namespaces/outside/workloads/web").status()).isEqualTo(404));
    }

    @Test
    void theSimulatorCommandSaysWhereItListensOrWhyItCannot() {
        try (var simulator = MusterProcess.start("simulator", "--listen", "127.0.0.1:0")) {
            String address = simulator.awaitLine("The simulator is listening at ");
            assertThat(new Api("http://" + address, "none").list("/instances")).isEmpty();

            try (var second = MusterProcess.start("simulator", "--listen", address)) {
                assertThat(second.awaitExit()).isEqualTo(1);
                assertThat(second.output()).contains("cannot listen at " + address, "--listen");
            }
        }
    }

    private static void cluster(String namespace, String name, String provider, String fake) {
        api.put("namespaces/%s/clusters/%s".formatted(namespace, name), """
                {"apiVersion": "muster/v1", "kind": "Cluster", "metadata": {"name": "%s"},
                 "spec": {"provider": "%s", "capacity": {"cpu": 8, "memory": "8Gi"}, "fake": %s}}""".formatted(name, provider, fake))
                .ok();
        awaitPhase(namespace, name, "Ready");
    }

    private static void workload(String namespace, int replicas, String more) {
        api.put("namespaces/%s/workloads/web".formatted(namespace), """
                {"apiVersion": "muster/v1", "kind": "Workload", "metadata": {"name": "web"},
                 "spec": {"replicas": %d, "resources": {"cpu": 1}, "placement": {"whenFull": "wait"},
                          "run": {"container": {"image": "nginx:1.27"}, "ports": [{"name": "http"}]}%s}}""".formatted(replicas, more))
                .ok();
        eventually(() -> assertThat(live(namespace)).hasSize(replicas));
    }

    private static void turn(String namespace, String cluster, String state, String phase) {
        api.patch(
                        "namespaces/%s/clusters/%s".formatted(namespace, cluster),
                        "{\"spec\": {\"fake\": {\"state\": \"%s\"}}}".formatted(state))
                .ok();
        awaitPhase(namespace, cluster, phase);
    }

    private static void awaitPhase(String namespace, String cluster, String phase) {
        eventually(() -> assertThat(api.get("namespaces/%s/clusters/%s".formatted(namespace, cluster))
                        .ok()
                        .at("/status/phase")
                        .asText())
                .isEqualTo(phase));
    }

    private static List<JsonNode> live(String namespace) {
        return api.list("namespaces/%s/instances".formatted(namespace)).stream()
                .filter(instance -> !Set.of("Stopped", "Failed")
                        .contains(instance.at("/status/phase").asText()))
                .toList();
    }

    private static List<String> places(String namespace) {
        return live(namespace).stream()
                .map(instance -> instance.at("/spec/cluster").asText() + " "
                        + instance.at("/status/phase").asText())
                .toList();
    }

    /** The names of the instances, which must be that many and all ready. */
    private static List<String> ready(String namespace, int count) {
        List<JsonNode> live = live(namespace);
        assertThat(live)
                .hasSize(count)
                .allMatch(instance -> instance.at("/status/ready").asBoolean());
        return live.stream()
                .map(instance -> instance.at("/metadata/name").asText())
                .sorted()
                .toList();
    }

    private static Api.Answer logs(String namespace, String instance) {
        return api.get("namespaces/%s/instances/%s/logs".formatted(namespace, instance));
    }
}
