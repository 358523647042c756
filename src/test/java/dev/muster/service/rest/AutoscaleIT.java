package dev.muster.service.rest;

import static dev.muster.service.rest.SharedServer.refused;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("backends")
class AutoscaleIT {
    @RegisterExtension
    final SharedServer server = new SharedServer();

    /** A simulated instance uses between 5% and 85% of what it requests. */
    @Test
    void replicasFollowTheCpuThatClustersMeasure() {
        create("'cpu': 1");
        server.await("workloads/web", "/status/ready", "4");

        server.send("PATCH", "workloads/web", "{'spec': {'autoscale': {'cpu': 1000}}}")
                .ok();
        server.await("workloads/web", "/status/wanted", "1");
        assertThat(scalings())
                .hasSizeGreaterThan(1)
                .allMatch(message -> message.matches("Scaled from .*: cpu is [0-9.]+% on average.*"));
    }

    @Test
    void replicasFollowWhatInstancesPush() {
        create("'metrics': {'queue': 10}");
        server.await("workloads/web", "/status/ready", "1");
        String route = "instances/" + server.names("instances").get(0) + "/metrics";
        refused(server.send("POST", route, "{'metrics': {'cpu': 1}}"), 400, "Invalid");
        refused(server.send("POST", route, "{'instance': 'other', 'metrics': {'queue': 1}}"), 400, "Invalid");
        refused(server.send("POST", "instances/other/metrics", "{'metrics': {'queue': 1}}"), 404, "NotFound");
        assertThat(SharedServer.header(server.send("POST", route, "{'metrics': {'quue': 1}}"), "Warning"))
                .contains("no autoscaling target for quue");

        assertThat(server.send("POST", route, "{'metrics': {'queue': 28}}").status())
                .isEqualTo(204);
        server.await("workloads/web", "/status/ready", "3");
        assertThat(scalings())
                .containsExactly(
                        "Scaled from 1 to 3 replicas: queue is 28 on average over 1 instance, and its target is 10.");

        eventually(() -> {
            server.names("instances")
                    .forEach(
                            name -> server.send("POST", "instances/" + name + "/metrics", "{'metrics': {'queue': 0}}"));
            assertThat(server.get("workloads/web").ok().at("/status/wanted").asInt())
                    .isEqualTo(1);
        });
    }

    private void create(String target) {
        server.readyCluster("east", "fake");
        server.send(
                        "PUT",
                        "workloads/web",
                        "{'spec': {'run': {'container': {'image': 'web'}}, 'resources': {'cpu': 1}, 'autoscale': {'max': 4, 'scaleDownAfter': '1s', "
                                + target + "}}}")
                .ok();
    }

    private List<String> scalings() {
        return server.process().api().events().stream()
                .filter(event -> event.get("type").asText().equals("WorkloadScaled")
                        && event.get("namespace").asText().equals(server.namespace()))
                .map(event -> event.get("message").asText())
                .toList();
    }
}
