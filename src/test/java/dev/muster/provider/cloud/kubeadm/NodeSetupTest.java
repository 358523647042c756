package dev.muster.provider.cloud.kubeadm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Credentials;
import dev.muster.model.Provision;
import dev.muster.provider.cloud.UserData;
import dev.muster.provider.cloud.kubeadm.Samples.Role;
import dev.muster.rpc.pki.Certificates;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodeSetupTest {
    @Test
    void everyClusterHasItsOwnAuthoritiesAndTokens() throws GeneralSecurityException {
        NodeSecrets one = NodeSecrets.of(Samples.KEYS);
        NodeSecrets other = NodeSecrets.of(ClusterKeys.generate());

        assertThat(one.files())
                .containsOnlyKeys(
                        "ca.crt",
                        "ca.key",
                        "front-proxy-ca.crt",
                        "front-proxy-ca.key",
                        "etcd/ca.crt",
                        "etcd/ca.key",
                        "sa.key",
                        "sa.pub");
        assertThat(one.files().values())
                .doesNotHaveDuplicates()
                .doesNotContainAnyElementsOf(other.files().values());
        assertThat(one.joinToken().text())
                .matches("[a-z0-9]{6}\\.[a-z0-9]{16}")
                .isNotEqualTo(other.joinToken().text());
        assertThat(one.adminToken()).isNotEqualTo(other.adminToken());
        var authority = (X509Certificate) Certificates.read(one.authority()).get(0);
        authority.checkValidity();
        assertThat(authority.getBasicConstraints()).isNotNegative();
    }

    @Test
    void theFounderServesTheEndpointAndAdvertisesNoAddress() {
        List<JsonNode> config = Samples.userData(Role.FOUNDER, Samples.ENDPOINT).kubeadm();

        assertThat(config.get(0).path("localAPIEndpoint")).hasToString("{\"bindPort\":8443}");
        assertThat(config.get(0).at("/bootstrapTokens/0/ttl").asText()).isEqualTo("0s");
        assertThat(config.get(1).path("controlPlaneEndpoint").asText()).isEqualTo("localhost:8443");
        assertThat(config.get(1).at("/apiServer/certSANs")).hasToString("[\"localhost\"]");
        assertThat(config.get(1).path("kubernetesVersion").asText()).isEqualTo("v1.34.0");
    }

    @Test
    void aWorkerGetsNoKeyAndPinsTheAuthority() {
        UserData worker = Samples.userData(Role.WORKER, Samples.ENDPOINT);
        NodeSecrets secrets = NodeSecrets.of(Samples.KEYS);

        assertThat(worker.text())
                .doesNotContain("PRIVATE KEY", secrets.adminToken().text());
        assertThat(worker.kubeadm().get(0).has("controlPlane")).isFalse();
        assertThat(worker.kubeadm()
                        .get(0)
                        .at("/discovery/bootstrapToken/caCertHashes/0")
                        .asText())
                .isEqualTo(secrets.pin());
    }

    @Test
    void aJoiningMasterGetsTheKeysInFilesThatOnlyRootReads() {
        UserData master = Samples.userData(Role.MASTER, Samples.ENDPOINT);

        assertThat(master.kubeadm()
                        .get(0)
                        .at("/controlPlane/localAPIEndpoint/bindPort")
                        .asInt())
                .isEqualTo(8443);
        assertThat(master.tree().path("write_files"))
                .filteredOn(file -> file.path("path").asText().matches(".*(/pki/.*|kubeadm.yaml)"))
                .hasSize(10)
                .allMatch(file -> file.path("permissions").asText().equals("0600"));
    }

    @Test
    void mastersAreUntaintedOnlyWithoutWorkers() {
        for (Role role : List.of(Role.FOUNDER, Role.MASTER)) {
            assertThat(registration(role, Samples.spec(0, null, Map.of(), null)).path("taints"))
                    .hasToString("[]");
            assertThat(registration(role, Samples.spec(1, null, Map.of(), null)).has("taints"))
                    .isFalse();
        }
    }

    @Test
    void theKubeletGetsOnlyTheLabelsThatItTakesAndTheFileHasAll() {
        Map<String, String> labels = Map.of(
                "tier",
                "edge",
                "empty",
                "",
                "example.com/rack",
                "r_1",
                "topology.kubernetes.io/zone",
                "a",
                "subnet",
                "10.0.2.0/24",
                "long",
                "x".repeat(64),
                "a/b/c",
                "d",
                "Upper/case",
                "x",
                "node-role.kubernetes.io/edge",
                "true",
                "k8s.io/x",
                "y");
        Provision spec = Samples.spec(1, null, labels, null);

        for (Role role : Role.values()) {
            assertThat(registration(role, spec).at("/kubeletExtraArgs/0/value").asText())
                    .isEqualTo("empty=,example.com/rack=r_1,tier=edge,topology.kubernetes.io/zone=a");
            assertThat(Samples.userData(role, Samples.ENDPOINT, spec)
                            .files()
                            .get("/etc/muster/labels")
                            .lines())
                    .hasSize(labels.size())
                    .contains("subnet=10.0.2.0/24");
        }
    }

    @Test
    void theLongestKeyAndUrlAndTwentyLabelsFitIntoTheUserDataOfEc2() {
        Map<String, String> labels = IntStream.range(0, 20)
                .boxed()
                .collect(Collectors.toMap(number -> "example.com/label-" + number, number -> "value-" + number));
        Provision spec = Samples.spec(
                1, "ssh-rsa " + "A".repeat(4096) + " " + "c".repeat(200), labels, "https://" + "x".repeat(1000));

        for (Role role : Role.values())
            assertThat(Samples.userData(role, Samples.ENDPOINT, spec).text().getBytes(UTF_8))
                    .hasSizeLessThan(16_384);
    }

    @Test
    void credentialsWithoutTheGeneratedKeysAreRefused() {
        var bare = new Credentials(null, Samples.KEYS.kubernetes(), null, null);

        assertThatThrownBy(() -> NodeSetup.userData(
                        Samples.spec(1, null, Map.of(), null), Role.WORKER.node(), Samples.ENDPOINT, bare))
                .hasMessageContaining("lack the keys");
    }

    private static JsonNode registration(Role role, Provision spec) {
        return Samples.userData(role, Samples.ENDPOINT, spec).kubeadm().get(0).path("nodeRegistration");
    }
}
