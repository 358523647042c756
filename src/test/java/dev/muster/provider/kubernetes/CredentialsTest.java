package dev.muster.provider.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Berth;
import dev.muster.model.Confidential;
import dev.muster.model.Credentials;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Probe;
import dev.muster.model.Sighting;
import dev.muster.provider.ClusterLink;
import dev.muster.testing.Loopback;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way to sign in, against a real API server. What is wrong with one is never an outage. */
@Tag("backends")
class CredentialsTest {
    private static final String EC_KEY = "ecparam -name prime256v1 -genkey";

    @TempDir
    Path folder;

    @AutoClose
    private final LinkBench bench = new LinkBench();

    private final ControlPlane plane = bench.plane;

    @Test
    void aRefusedTokenIsReplacedOnTheSameLink() throws IOException {
        Berth web = bench.running("node-1");

        bench.signInWith(LinkBench.token(plane, "not-the-token"));
        assertThat(bench.whyUnwatchable())
                .contains("refuses its credentials (401)")
                .doesNotContain("not-the-token");
        assertThatThrownBy(bench::listed).hasMessageContaining("401");

        bench.signInWith(LinkBench.token(plane, plane.token()));
        assertThat(bench.room().identity())
                .isEqualTo(plane.get("/api/v1/namespaces/kube-system")
                        .at("/metadata/uid")
                        .asText());
        assertThat(bench.listed()).extracting(Sighting::uid).containsExactly(web.uid());
    }

    @ParameterizedTest
    @CsvSource({
        "genrsa -traditional 2048, BEGIN RSA PRIVATE KEY",
        "genrsa 2048, BEGIN PRIVATE KEY",
        EC_KEY + ", BEGIN EC PRIVATE KEY",
        "genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-384, BEGIN PRIVATE KEY"
    })
    void aClientCertificateWorksWithEachFormOfKey(String command, String form) throws IOException {
        String key = Programs.openssl("", command);
        assertThat(key).contains(form);
        bench.signInWith(certificate(plane.certify(key), key));
        assertThat(bench.room().nodes()).hasSize(2);
    }

    @Test
    void aCertificateIsReplacedOnTheSameLink() throws IOException {
        String key = Programs.openssl("", EC_KEY);
        Path file = Files.writeString(folder.resolve("key"), key);
        bench.signInWith(certificate(plane.certify(key), key));
        bench.room();

        bench.signInWith(certificate(Programs.openssl("", "req -x509 -subj /CN=clients -key " + file), key));
        assertThat(bench.whyUnwatchable()).contains("(401)");
        bench.signInWith(certificate(plane.certify(key), Programs.openssl("", EC_KEY)));
        assertThat(bench.whyUnwatchable()).contains("does not belong to its client certificate");

        bench.signInWith(certificate(plane.certify(key), key));
        bench.room();
        bench.running("node-1");
    }

    @Test
    void aProgramRunsAgainOnlyWhenItsTokenExpiresOrIsRefused() throws IOException {
        String token = plane.token();
        bench.signInWith(program("echo >>\"$0/runs\"; cat \"$0/printed\""));

        prints(JsonObject.of("token", "revoked"));
        assertThat(bench.whyUnwatchable()).contains("(401)");

        prints(JsonObject.of(
                "token",
                token,
                "expirationTimestamp",
                Instant.now().plusSeconds(50).toString()));
        bench.room();
        int refused = runs();

        prints(JsonObject.of(
                "token",
                token,
                "expirationTimestamp",
                Instant.now().plusSeconds(3600).toString()));
        bench.room();
        assertThat(runs()).isEqualTo(refused + 1);

        bench.running("node-1");
        bench.room();
        assertThat(runs()).isEqualTo(refused + 1);
    }

    @Test
    void aProgramMayPrintACertificate() throws IOException {
        String key = Programs.openssl("", EC_KEY);
        prints(JsonObject.of("clientCertificateData", plane.certify(key), "clientKeyData", key));
        bench.signInWith(program("cat \"$0/printed\""));
        assertThat(bench.room().nodes()).hasSize(2);
    }

    @Test
    void aProgramThatFailsSaysWhy() throws IOException {
        bench.signInWith(program("echo 'the session has expired' >&2; exit 3"));
        assertThat(bench.whyUnwatchable())
                .isEqualTo("Its credential program sh exited with code 3, and said: the session has expired.");
    }

    @Test
    void theServersCertificateIsCheckedByAuthorityAndName() throws IOException {
        var token = new Confidential(plane.token());
        bench.signInWith(new Credentials.Kubernetes(null, null, false, token, null, null, null));
        assertThat(bench.whyUnwatchable()).contains("is not trusted");
        bench.signInWith(
                new Credentials.Kubernetes(plane.authority(), "other.invalid", false, token, null, null, null));
        assertThat(bench.whyUnwatchable()).contains("is not trusted", "other.invalid");

        bench.signInWith(new Credentials.Kubernetes(plane.authority(), "localhost", false, token, null, null, null));
        bench.room();
        bench.signInWith(new Credentials.Kubernetes(null, null, true, token, null, null, null));
        bench.room();
    }

    @Test
    void missingRightsAreNamed() throws IOException {
        bench.register(plane.url(), new KubernetesSpec("default", null, null, KubernetesSpec.PublicService.NODE_PORT));
        assertThat(bench.whyUnwatchable())
                .contains("may not get replicasets, create replicasets", "in namespace default (403)");

        bench.signInWith(new Credentials.Kubernetes(plane.authority(), null, false, null, null, null, null));
        assertThat(bench.whyUnwatchable()).contains("(403)", "system:anonymous", "docs/kubernetes.md");
    }

    @Test
    void aWrongAddressIsNoOutage() throws IOException {
        bench.register("kubeconfig.yaml is here", null);
        assertThat(bench.whyUnwatchable()).startsWith("Its spec.address is no URL.");
        bench.signInWith(LinkBench.token(plane, plane.adminToken()));
        bench.register(plane.url() + "/dashboard", null);
        assertThat(bench.whyUnwatchable()).contains("Check that spec.address");
    }

    private Credentials.Kubernetes certificate(String certificate, String key) throws IOException {
        return new Credentials.Kubernetes(
                plane.authority(), null, false, null, certificate, new Confidential(key), null);
    }

    private Credentials.Kubernetes program(String script) throws IOException {
        var exec = new Credentials.Exec(
                "sh", List.of("-c", script, folder.toString()), null, "client.authentication.k8s.io/v1");
        return new Credentials.Kubernetes(plane.authority(), null, false, null, null, null, exec);
    }

    private void prints(JsonObject status) throws IOException {
        Files.writeString(
                folder.resolve("printed"),
                JsonObject.of("kind", "ExecCredential", "status", status).encode());
    }

    private int runs() throws IOException {
        return Files.readAllLines(folder.resolve("runs")).size();
    }

    @Test
    void aServerAtAnIpv6AddressIsReachedAndItsCertificateChecked() {
        bench.register(
                "https://" + Loopback.inDisguise(URI.create(bench.plane.url()).getPort()), null);

        assertThat(bench.call(ClusterLink::poll)).isInstanceOf(Probe.Healthy.class);
    }
}
