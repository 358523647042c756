package dev.muster.provider.kubernetes;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.provider.Authority;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("backends")
class RetirementTest {
    private final String name = "retiring-" + UUID.randomUUID();
    private final String node = "/api/v1/nodes/" + name;
    private final String pods = "/api/v1/namespaces/" + name + "/pods";
    private final String budgets = "/apis/policy/v1/namespaces/" + name + "/poddisruptionbudgets";

    @AutoClose
    private final LinkBench bench = new LinkBench();

    private final ControlPlane plane = bench.plane;

    @BeforeEach
    void addANode() {
        bench.signInWith(LinkBench.token(plane, plane.adminToken()));
        plane.call("POST", "/api/v1/namespaces", "{\"metadata\": {\"name\": \"%s\"}}".formatted(name))
                .ok();
        plane.kubelet().addNode(name, "\"cpu\": \"4\", \"memory\": \"8Gi\"");
    }

    @AfterEach
    void removeIt() {
        plane.call("DELETE", pods + "?gracePeriodSeconds=0", "").ok();
        plane.call("DELETE", node, "");
    }

    @Test
    void podsLeaveAsTheirBudgetsAllowAndThenTheNodeGoes() {
        runPod("plain", name, "");
        runPod("elsewhere", "node-1", "");
        runPod("mirror", name, ", \"annotations\": {\"kubernetes.io/config.mirror\": \"hash\"}");
        runPod("daemon", name, ", \"ownerReferences\": [%s]".formatted(daemonSet()));
        runPod("guarded", name, "");
        guard("guarded");

        assertThat(retire(bench.authority))
                .hasValueSatisfying(wait -> assertThat(wait)
                        .startsWith("Waiting for 2 pods to leave " + name + ". " + name + "/guarded stays:")
                        .contains("disruption budget", "/plain is stopping."));
        assertThat(plane.get(node).at("/spec/unschedulable").asBoolean()).isTrue();
        eventually(() -> assertThat(podNames()).containsExactly("daemon", "elsewhere", "guarded", "mirror"));
        assertThat(retire(bench.authority))
                .hasValueSatisfying(wait -> assertThat(wait).startsWith("Waiting for 1 pod "));

        allowDisruptions(1);

        eventually(() -> assertThat(retire(bench.authority)).isEmpty());
        assertThat(podNames()).containsExactly("daemon", "elsewhere", "mirror");
        assertThat(plane.call("GET", node, "").status()).isEqualTo(404);
        assertThat(retire(bench.authority)).isEmpty();
    }

    @Test
    void aNodeThatIsNotReadyGoesAtOnce() {
        runPod("guarded", name, "");
        guard("guarded");
        plane.call(
                        "PATCH",
                        node + "/status",
                        "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"Unknown\"}]}}")
                .ok();

        assertThat(retire(bench.authority)).isEmpty();
        assertThat(plane.call("GET", node, "").status()).isEqualTo(404);
    }

    @Test
    void aControllerThatWasReplacedRetiresNothing() {
        var successor = new Authority(bench.authority.installation(), 2);
        bench.call(link -> link.retire(successor, "absent"));

        assertThatThrownBy(() -> retire(bench.authority)).hasMessageContaining("Epoch 1 is over");
        assertThat(plane.get(node).at("/spec/unschedulable").asBoolean()).isFalse();
    }

    private Optional<String> retire(Authority authority) {
        return bench.call(link -> link.retire(authority, name));
    }

    private List<String> podNames() {
        return plane.list(pods).stream().map(ControlPlane::nameOf).toList();
    }

    private void runPod(String pod, String on, String moreMetadata) {
        plane.call("POST", pods, """
            {"metadata": {"name": "%1$s", "labels": {"app": "%1$s"}%2$s},
             "spec": {"nodeName": "%3$s", "containers": [{"name": "main", "image": "web"}]}}
            """.formatted(pod, moreMetadata, on)).ok();
        eventually(
                () -> assertThat(plane.get(pods + "/" + pod).at("/status/phase").asText())
                        .isEqualTo("Running"));
    }

    /** A reference to a real one, or the garbage collector would take its pod. */
    private String daemonSet() {
        JsonNode made = plane.call("POST", "/apis/apps/v1/namespaces/" + name + "/daemonsets", """
            {"metadata": {"name": "daemon"}, "spec": {"selector": {"matchLabels": {"app": "daemon"}}, "template": {
              "metadata": {"labels": {"app": "daemon"}}, "spec": {"containers": [{"name": "main", "image": "web"}]}}}}
            """)
                .ok();
        return "{\"apiVersion\": \"apps/v1\", \"kind\": \"DaemonSet\", \"name\": \"daemon\", \"controller\": true, \"uid\": %s}"
                .formatted(made.at("/metadata/uid"));
    }

    private void guard(String pod) {
        plane.call("POST", budgets, """
            {"metadata": {"name": "budget"}, "spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": "%s"}}}}
            """.formatted(pod)).ok();
        allowDisruptions(0);
    }

    /** This control plane has no controller that counts them. */
    private void allowDisruptions(int count) {
        plane.call("PATCH", budgets + "/budget/status", """
            {"status": {"observedGeneration": 1, "disruptionsAllowed": %d, "currentHealthy": %d, "desiredHealthy": 1}}
            """.formatted(count, 1 + count))
                .ok();
    }
}
