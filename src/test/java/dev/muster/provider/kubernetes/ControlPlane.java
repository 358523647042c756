package dev.muster.provider.kubernetes;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.provider.Trusting;
import dev.muster.testing.Api;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A real etcd, API server, controller manager and scheduler on loopback, with the role of docs/kubernetes.md. It has two nodes of 4
 * cores and 8Gi, whose {@link Kubelet} the test plays. Its calls are an administrator's.
 */
final class ControlPlane implements AutoCloseable {
    static final String PODS = "/api/v1/namespaces/muster/pods";
    static final String SECRETS = "/api/v1/namespaces/muster/secrets";
    static final String SERVICES = "/api/v1/namespaces/muster/services";
    static final String CLAIMS = "/api/v1/namespaces/muster/persistentvolumeclaims";
    static final String JOBS = "/apis/batch/v1/namespaces/muster/jobs";
    static final String SETS = "/apis/apps/v1/namespaces/muster/replicasets";

    private static final String LAUNCHER = "scripts/bench/launch/kubernetes";
    private static ControlPlane shared;

    private final Path folder;
    private final String authority;
    private final HttpClient client;
    private final Kubelet kubelet;
    private volatile Map<String, String> launch;
    private List<ProcessHandle> processes = List.of();

    ControlPlane(Path folder) {
        this.folder = folder;
        try {
            Files.createDirectories(folder);
            Programs.openssl(
                    "",
                    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=clients -keyout %s -out %s"
                            .formatted(folder.resolve("clients.key"), folder.resolve("clients.crt")));
            up();
            authority = Files.readString(folder.resolve("server.crt"));
            client = Trusting.client(authority);
            apply(documentedRole());
            kubelet = new Kubelet(this, folder);
            List.of("node-1", "node-2").forEach(name -> kubelet.addNode(name, "\"cpu\": \"4\", \"memory\": \"8Gi\""));
        } catch (IOException | GeneralSecurityException | RuntimeException | AssertionError failure) {
            processes.forEach(ProcessHandle::destroyForcibly);
            throw new AssertionError("Cannot start Kubernetes", failure);
        }
    }

    /** One for all tests of this JVM. Each leaves its nodes as it found them, and no pod running. */
    static synchronized ControlPlane shared() {
        if (shared == null) {
            Path folder = temporaryFolder();
            shared = new ControlPlane(folder);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                shared.close();
                Programs.run(Map.of(), "", "rm", "-rf", folder.toString());
            }));
        }
        return shared;
    }

    /** Starts it, or starts it again on its data and ports. */
    void up() {
        Map<String, String> options = Map.of(
                "CONTROLLERS",
                "1",
                "STORAGE",
                "1",
                "CLIENT_CA",
                folder.resolve("clients.crt").toString(),
                "UNCACHED",
                "pods");
        launch = Programs.run(options, "", LAUNCHER, "up", folder.toString())
                .lines()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        processes = Stream.of(launch.get("PIDS").split(",", -1))
                .map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow())
                .toList();
    }

    void killApiServer() {
        kill(processes.get(1));
    }

    Kubelet kubelet() {
        return kubelet;
    }

    String url() {
        return launch.get("ENDPOINT");
    }

    String authority() {
        return authority;
    }

    String adminToken() {
        return launch.get("TOKEN");
    }

    /** Of the documented service account. It is valid while the Secret of this name exists, which is made for it. */
    String token(String secret) {
        call("POST", "/api/v1/namespaces/muster/secrets", "{\"metadata\": {\"name\": \"%s\"}}".formatted(secret))
                .ok();
        String request =
                "{\"spec\": {\"boundObjectRef\": {\"apiVersion\": \"v1\", \"kind\": \"Secret\", \"name\": \"%s\"}}}";
        return call("POST", "/api/v1/namespaces/muster/serviceaccounts/muster/token", request.formatted(secret))
                .ok()
                .at("/status/token")
                .asText();
    }

    String token() {
        return token("token-" + UUID.randomUUID());
    }

    /** A client certificate for this key, in the name of the documented service account. */
    String certify(String key) throws IOException {
        Path file = Files.writeString(Files.createTempFile(folder, "client", ".key"), key);
        String request = Programs.openssl("", "req -new -subj /CN=system:serviceaccount:muster:muster -key " + file);
        return Programs.openssl(
                request,
                "x509 -req -days 1 -CA %s -CAkey %s"
                        .formatted(folder.resolve("clients.crt"), folder.resolve("clients.key")));
    }

    void apply(String yaml) {
        Programs.run(
                Map.of(),
                yaml,
                launch.get("KUBECTL"),
                "--kubeconfig=" + launch.get("KUBECONFIG"),
                "--cache-dir=" + folder.resolve("cache"),
                "create",
                "--validate=false",
                "--filename=-");
    }

    /** Makes etcd forget all versions before the present one. */
    void compact() {
        String version =
                get("/api/v1/namespaces").at("/metadata/resourceVersion").asText();
        String etcdctl =
                Path.of(launch.get("KUBECTL")).resolveSibling("etcdctl").toString();
        Programs.run(
                Map.of(),
                "",
                etcdctl,
                "--endpoints=" + launch.get("ETCD_ENDPOINT"),
                "compaction",
                "--physical",
                version);
    }

    JsonNode get(String path) {
        return call("GET", path, "").ok();
    }

    List<JsonNode> list(String path) {
        return get(path).path("items").valueStream().toList();
    }

    /** The pods of one instance. */
    List<JsonNode> pods(String uid) {
        return list("/api/v1/pods", uid);
    }

    /** The objects of one instance. */
    List<JsonNode> list(String collection, String uid) {
        return list(collection + "?labelSelector=muster.dev/instance=" + uid);
    }

    static String nameOf(JsonNode object) {
        return object.at("/metadata/name").asText();
    }

    /** A PATCH is a JSON patch if it is an array, and else a merge patch. */
    Api.Answer call(String method, String path, String json) {
        String patchType = json.startsWith("[") ? "application/json-patch+json" : "application/merge-patch+json";
        HttpRequest request = HttpRequest.newBuilder(URI.create(url() + path))
                .timeout(Duration.ofSeconds(30))
                .header("Authorization", "Bearer " + adminToken())
                .header("Content-Type", method.equals("PATCH") ? patchType : "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .build();
        HttpResponse<String> answer =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        return new Api.Answer(answer.statusCode(), answer.headers(), answer.body());
    }

    @Override
    public void close() {
        kubelet.close();
        processes.forEach(ControlPlane::kill);
    }

    /** A process that nobody reaps stays listed, but has no command any more. */
    private static void kill(ProcessHandle process) {
        process.destroyForcibly();
        eventually(() -> assertThat(process.info().command()).isEmpty());
    }

    private static String documentedRole() throws IOException {
        String page = Files.readString(Path.of("docs/kubernetes.md"));
        int start = page.indexOf("```yaml\n", page.indexOf("\n## The role")) + "```yaml\n".length();
        return page.substring(start, page.indexOf("```", start));
    }

    private static Path temporaryFolder() {
        try {
            return Files.createTempDirectory("muster-kubernetes");
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
