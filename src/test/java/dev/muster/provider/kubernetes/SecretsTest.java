package dev.muster.provider.kubernetes;

import static dev.muster.testing.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.model.Assignment;
import dev.muster.model.Confidential;
import dev.muster.model.InstancePhase;
import dev.muster.model.Sighting;
import io.vertx.core.json.JsonObject;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Secrets and files, under a real API server's validation. */
@Tag("backends")
class SecretsTest {
    @AutoClose
    private final LinkBench bench = new LinkBench();

    private final ControlPlane plane = bench.plane;

    @Test
    void valuesAreOnlyInSecretsThatTheInstanceOwnsAndGoWithIt() {
        Assignment web = bench.assignment("""
        "container": {"image": "registry.invalid:5000/web", "pullSecret": "registry"},
        "env": [{"name": "PASSWORD", "secret": {"name": "db", "key": "..password"}}],
        "files": [{"path": "conf/app.yaml", "content": "debug: true"}, {"path": "/empty", "content": ""},
                  {"path": "/etc/tls/key", "secret": {"name": "tls", "key": "key"}, "mode": "0600"}]
        """);
        String uid = web.berth().uid();
        bench.running(web);

        JsonNode pod = plane.pods(uid).get(0);
        JsonNode set = plane.list(ControlPlane.SETS, uid).get(0);
        assertThat(pod.toString() + set).doesNotContain("value of", "debug: true");
        assertThat(pod.at("/spec/containers/0/terminationMessagePolicy").asText())
                .isEqualTo("File");
        assertThat(plane.list(ControlPlane.SECRETS, uid))
                .hasSize(4)
                .allMatch(secret -> secret.at("/metadata/ownerReferences/0/uid").equals(set.at("/metadata/uid")));
        JsonNode variable = pod.findValue("secretKeyRef");
        assertThat(read(variable.path("name").asText(), variable.path("key").asText()))
                .isEqualTo("value of db/..password");
        assertThat(files(pod))
                .containsExactly("/conf/app.yaml 644 debug: true", "/empty 644 ", "/etc/tls/key 600 value of tls/key");
        JsonObject login = new JsonObject(
                        read(pod.at("/spec/imagePullSecrets/0/name").asText(), ".dockerconfigjson"))
                .getJsonObject("auths")
                .getJsonObject("registry.invalid:5000");
        assertThat(decode(login.getString("auth"))).isEqualTo("value of registry/username:value of registry/password");

        bench.stopAndConfirm(web.berth());
        assertThat(plane.list(ControlPlane.SECRETS, uid)).isEmpty();
    }

    @Test
    void moreThanFitsInOneSecretArrivesAndNewerValuesChangeNothing() {
        Assignment web = bench.assignment("""
        "container": {"image": "web"},
        "files": [{"path": "a", "secret": {"name": "a", "key": "k"}}, {"path": "b", "secret": {"name": "b", "key": "k"}},
                  {"path": "c", "content": "%s"}]
        """.formatted("c".repeat(512 << 10)));
        String large = "x".repeat((512 << 10) - 1);
        bench.running(with(web, Map.of("a/k", new Confidential(large), "b/k", new Confidential(large))));

        assertThat(bench.start(web).ready()).isTrue();
        assertThat(files(plane.pods(web.berth().uid()).get(0)))
                .extracting(String::length)
                .containsExactly(large.length() + 7, large.length() + 7, large.length() + 8);
    }

    @Test
    void aMissingValueFailsTheInstance() {
        Assignment web = bench.assignment("\"container\": {\"image\": \"web\", \"pullSecret\": \"registry\"}");
        Sighting failed = bench.start(with(web, Map.of()));
        assertThat(failed.phase()).isEqualTo(InstancePhase.FAILED);
        assertThat(failed.message()).contains("registry/username");
    }

    @Test
    void aPolicyThatQuotesASecretIsNotRepeatedAndNothingIsLeft() {
        plane.apply("""
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicy
        metadata: {name: chatty}
        spec:
          matchConstraints: {resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [secrets]}]}
          validations: [{expression: "!has(object.data) || !('key-banned' in object.data)", messageExpression: "'banned: ' + string(object.data['key-banned'])"}]
        ---
        apiVersion: admissionregistration.k8s.io/v1
        kind: ValidatingAdmissionPolicyBinding
        metadata: {name: chatty}
        spec: {policyName: chatty, validationActions: [Deny]}
        """);
        eventually(() -> assertThat(plane.call(
                                "POST",
                                ControlPlane.SECRETS + "?dryRun=All",
                                "{\"metadata\": {\"name\": \"probe\"}, \"data\": {\"key-banned\": \"YQ==\"}}")
                        .body())
                .contains("banned: "));
        Assignment web = bench.assignment("""
        "container": {"image": "web"},
        "env": [{"name": "A", "secret": {"name": "a", "key": "fine"}}, {"name": "B", "secret": {"name": "b", "key": "banned"}}]
        """);

        Sighting refused = bench.start(web);
        assertThat(refused.phase()).isEqualTo(InstancePhase.FAILED);
        assertThat(refused.hasRun()).isFalse();
        assertThat(refused.message())
                .startsWith("Kubernetes refuses its Secret: status 422")
                .doesNotContain("banned");
        assertThat(plane.list(ControlPlane.SECRETS, web.berth().uid())).isEmpty();
        assertThat(bench.start(web).phase()).isEqualTo(InstancePhase.STOPPED);
    }

    private static Assignment with(Assignment web, Map<String, Confidential> secrets) {
        return new Assignment(web.berth(), web.workload(), 0, web.run(), web.resources(), secrets, null, 0, false);
    }

    /** The path, mode and content of each, found as a kubelet finds them. */
    private List<String> files(JsonNode pod) {
        return pod.at("/spec/containers/0/volumeMounts")
                .valueStream()
                .map(mount -> {
                    JsonNode source = pod.at("/spec/volumes/0/projected/sources")
                            .valueStream()
                            .map(one -> one.path("secret"))
                            .filter(one -> one.at("/items/0/path").equals(mount.path("subPath")))
                            .findFirst()
                            .orElseThrow();
                    return "%s %o %s"
                            .formatted(
                                    mount.path("mountPath").asText(),
                                    source.at("/items/0/mode").asInt(),
                                    read(
                                            source.path("name").asText(),
                                            source.at("/items/0/key").asText()));
                })
                .toList();
    }

    private String read(String secret, String key) {
        return decode(plane.get(ControlPlane.SECRETS + "/" + secret)
                .path("data")
                .required(key)
                .asText());
    }

    private static String decode(String base64) {
        return new String(Base64.getDecoder().decode(base64), UTF_8);
    }
}
