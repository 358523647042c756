package dev.muster.provider.kubernetes.objects;

import static dev.muster.provider.kubernetes.objects.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.format.Json;
import dev.muster.model.Assignment;
import dev.muster.model.Bytes;
import dev.muster.model.Feature;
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

    @Test
    void thePartsOfEveryInstanceHaveNamesThatAServiceCanHave() {
        Run run = Json.read(
                "{\"container\": {\"image\": \"web\"}, \"ports\": [{\"name\": \"http\", \"expose\": \"public\"}]}",
                Run.class);
        assertThat(Stream.of("_", "9".repeat(128), "Web.0")
                        .map(name -> new Assignment(Samples.berth(name, null), "web", 0, run, Resources.NONE))
                        .map(web -> Parts.of(web, Feature.ALL, -1)))
                .allMatch(parts -> parts.serviceNames().get(0).matches("[a-z][a-z0-9-]{0,61}[a-z0-9]"))
                .allMatch(parts -> Parts.read(json(parts.notes().encode())).equals(parts));
    }

    @Test
    void aLoginIsForTheImagesOwnRegistry() {
        assertThat(Stream.of("nginx:1.27", "acme/web", "docker.io/acme/web").map(SecretLayout::registryOf))
                .containsOnly("https://index.docker.io/v1/");
        assertThat(Stream.of("localhost/web", "host:5000/web:1", "registry.invalid/a/b@sha256:00")
                        .map(SecretLayout::registryOf))
                .containsExactly("localhost", "host:5000", "registry.invalid");
    }

    @Test
    void aNodeIsReachedAtItsExternalAddressWhereItHasOne() {
        assertThat(Node.of(
                                json(
                                        "{status: {addresses: [{type: 'InternalIP', address: '192.0.2.1'}, {type: 'ExternalIP', address: '192.0.2.2'}]}}"))
                        .address())
                .isEqualTo("192.0.2.2");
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
                        .running(
                                assignment,
                                Parts.NONE,
                                new Snapshot("muster", nodes, List.of(), List.of(), List.of(), List.of()))
                        .encode())
                .at("/spec/template/spec/containers/0");
    }
}
