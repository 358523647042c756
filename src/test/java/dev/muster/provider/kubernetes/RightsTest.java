package dev.muster.provider.kubernetes;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Berth;
import dev.muster.model.Endpoint;
import dev.muster.model.Feature;
import dev.muster.model.InstancePhase;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Sighting;
import io.vertx.core.Future;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Roles with less than the documented one, each in a namespace of its own. */
@Tag("backends")
class RightsTest {
    private static final String NEEDED = """
        {"apiGroups": ["apps"], "resources": ["replicasets"], "verbs": ["get", "list", "watch", "create", "patch", "delete"]},
        {"apiGroups": ["coordination.k8s.io"], "resources": ["leases"], "verbs": ["get", "create", "update"]}
        """;
    private static final String SERVICES = """
        {"apiGroups": [""], "resources": ["services"], "verbs": ["list", "watch", "create", "delete"]}
        """;

    private final String namespace = "rights-" + UUID.randomUUID();
    private final String rbac = "/apis/rbac.authorization.k8s.io/v1/namespaces/" + namespace;

    @AutoClose
    private final LinkBench bench = new LinkBench();

    private final ControlPlane plane = bench.plane;

    @BeforeEach
    void bindAnEmptyRole() {
        plane.call("POST", "/api/v1/namespaces", "{\"metadata\": {\"name\": \"%s\"}}".formatted(namespace))
                .ok();
        plane.call("POST", rbac + "/roles", "{\"metadata\": {\"name\": \"muster\"}}")
                .ok();
        plane.call("POST", rbac + "/rolebindings", """
        {"metadata": {"name": "muster"}, "roleRef": {"kind": "Role", "name": "muster"},
         "subjects": [{"kind": "ServiceAccount", "name": "muster", "namespace": "muster"}]}
        """).ok();
    }

    @Test
    void withoutTheOptionalRightsPlainInstancesRunAtTheirPodsAddress() {
        assertThat(bench.room().supports()).isEqualTo(Feature.ALL);
        allow(NEEDED, Feature.GRACE);

        Berth plain = bench.running("node-1");
        assertThat(bench.awaitSighting(plain, Sighting::ready).endpoints())
                .contains(new Endpoint("http", "127.0.0.1", 20_000));
        Sighting refused =
                bench.start(bench.assignment("\"container\": {\"image\": \"batch\"}, \"restart\": \"never\""));
        assertThat(refused.phase()).isEqualTo(InstancePhase.FAILED);
        assertThat(refused.message()).contains("does not support jobs", "docs/kubernetes.md");
    }

    @Test
    void aRightThatIsTakenAwayNeitherHidesAnInstanceNorHoldsUpItsStop() {
        allow(NEEDED + "," + SERVICES, Feature.EXPOSE, Feature.GRACE);
        Berth web = bench.running("node-1");
        assertThat(bench.listed().get(0).endpoints())
                .hasSize(2)
                .noneMatch(endpoint -> endpoint.host().equals("127.0.0.1"));

        allow(NEEDED, Feature.GRACE);
        assertThat(bench.awaitSighting(web, Sighting::ready).endpoints())
                .contains(new Endpoint("http", "127.0.0.1", 20_000));
        bench.stopAndConfirm(web);
    }

    /** Returns with a connection that has found these features. */
    private void allow(String rules, Feature... supported) {
        plane.call("PATCH", rbac + "/roles/muster", "{\"rules\": [%s]}".formatted(rules))
                .ok();
        eventually(() -> {
            bench.call(link -> {
                link.forget();
                return Future.succeededFuture();
            });
            bench.register(
                    plane.url(), new KubernetesSpec(namespace, null, null, KubernetesSpec.PublicService.NODE_PORT));
            assertThat(bench.room().supports()).containsExactly(supported);
        });
    }
}
