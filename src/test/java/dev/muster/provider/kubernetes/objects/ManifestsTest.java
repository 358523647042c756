package dev.muster.provider.kubernetes.objects;

import static dev.muster.provider.kubernetes.objects.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.format.Json;
import dev.muster.model.Assignment;
import dev.muster.model.Bytes;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.provider.Samples;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManifestsTest {
    @Test
    void theContainerGetsTheVariablesThatItWouldOnAHost() {
        JsonNode container = container(Resources.NONE, """
                container: {image: 'web', args: ['$(PORT_ADMIN_UI)']},
                env: [{name: 'PRICE', value: '$(PORT_HTTP)$$'}, {name: 'PORT_HTTP', value: 'mine'}, {name: 'MUSTER_NODE', value: 'mine'}],
                ports: [{name: 'admin_ui'}, {name: 'http', port: 20000}],
                readiness: {command: ['check', '$(PRICE)', '$$(PRICE)', '$(OTHER)'], interval: '50ms', timeout: '2001ms'}
                """);

        assertThat(container
                        .path("env")
                        .valueStream()
                        .map(one -> one.path("name").asText() + "="
                                + one.path("value").asText()))
                .containsExactlyInAnyOrder(
                        "PRICE=$$(PORT_HTTP)$$$$",
                        "PORT_HTTP=20000",
                        "PORT_ADMIN_UI=20001",
                        "MUSTER_NAMESPACE=default",
                        "MUSTER_CLUSTER=kube",
                        "MUSTER_WORKLOAD=shop",
                        "MUSTER_INSTANCE=web",
                        "MUSTER_INSTANCE_UID=web",
                        "MUSTER_INDEX=2",
                        "MUSTER_NODE=");
        assertThat(container.path("args")).isEqualTo(json("['$(PORT_ADMIN_UI)']"));
        assertThat(container.path("ports"))
                .isEqualTo(json("[{containerPort: 20001}, {containerPort: 20000, name: 'http'}]"));
        assertThat(container.path("readinessProbe")).isEqualTo(json("""
                {periodSeconds: 1, timeoutSeconds: 3, failureThreshold: 3,
                 exec: {command: ['check', '$$(PORT_HTTP)$$$$', '$$(PRICE)', '$(OTHER)']}}
                """));
    }

    @Test
    void aDeviceIsAskedForByTheNameThatItsNodeGivesIt() {
        Resources reserved = Resources.of(Map.of("cpu", 250L, "device/gpu", 2L, "storage/disk", Bytes.GIB, "eips", 1L));
        assertThat(container(reserved, "container: {image: 'web'}").path("resources"))
                .isEqualTo(json("""
                {requests: {cpu: '250m', 'nvidia.com/gpu': '2', 'ephemeral-storage': '1Gi'}, limits: {cpu: '250m', 'nvidia.com/gpu': '2'}}
                """));
    }

    @Test
    void everyInstanceHasAValidNameOfItsOwn() {
        List<String> names = Stream.of("Web_App.v2", "web-app-v2", "_", "-x-", "x".repeat(39) + "." + "y".repeat(80))
                .map(name -> Fixtures.MANIFESTS.nameOf(Samples.berth(name, null)))
                .toList();
        assertThat(names).doesNotHaveDuplicates().allMatch(name -> name.matches("[a-z0-9][a-z0-9-]{0,55}[a-z0-9]"));
    }

    private static JsonNode container(Resources resources, String run) {
        List<Node> nodes = List.of(
                Fixtures.node("a", "True", "", "'amd.com/gpu': '2'"),
                Fixtures.node("b", "True", "", "'nvidia.com/gpu': '2'"));
        var assignment = new Assignment(
                Samples.berth("web", "b"),
                "shop",
                2,
                Json.read(json("{" + run + "}").toString(), Run.class),
                resources);
        return json(Fixtures.MANIFESTS
                        .running(assignment, new Snapshot("muster", nodes, List.of(), List.of()))
                        .encode())
                .at("/spec/template/spec/containers/0");
    }
}
