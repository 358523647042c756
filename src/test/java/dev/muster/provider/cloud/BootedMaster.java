package dev.muster.provider.cloud;

import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.muster.provider.Trusting;
import dev.muster.provider.kubernetes.Programs;
import dev.muster.testing.Api;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Plays a master that has booted: the real kubeadm issues certificates from its user data, and a real etcd and API server use them
 * on loopback. There is no scheduler, controller manager or kubelet.
 */
public final class BootedMaster implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** kubeadm takes no loopback address for the machine's own. This one is reserved for examples, and only goes into certificates. */
    private static final String OWN_ADDRESS = "203.0.113.10";

    private final Path programs = programs();
    private final List<Process> processes = new CopyOnWriteArrayList<>();
    private final Thread atExit = new Thread(this::kill);
    private final Path folder;
    private final Path pki;
    private final int port;
    private String etcdUrl;
    private String token;
    private HttpClient client;

    private BootedMaster(int port, Path folder) {
        this.port = port;
        this.folder = folder.toAbsolutePath();
        pki = this.folder.resolve("etc/muster/pki");
    }

    /** Takes any master's user data, and returns when the API server is ready. */
    public static BootedMaster from(String userData, int port, Path folder) {
        var master = new BootedMaster(port, folder);
        Runtime.getRuntime().addShutdownHook(master.atExit);
        try {
            master.boot(new UserData(userData));
            return master;
        } catch (IOException | GeneralSecurityException | RuntimeException | AssertionError failure) {
            master.close();
            throw new AssertionError("The master did not boot: " + failure.getMessage(), failure);
        }
    }

    /** The folder of kubeadm, etcd and the other programs of Kubernetes. */
    public static Path programs() {
        return Path.of(Programs.run(Map.of(), "", "scripts/bench/launch/kubernetes", "install")
                .strip());
    }

    /** Adds a worker that is Ready, with 4 cores and 8Gi. */
    public void register(String node) {
        call("POST", "/api/v1/nodes", """
                {"metadata": {"name": "%s", "labels": {"kubernetes.io/os": "linux"}}, "status": {
                  "allocatable": {"pods": "110", "cpu": "4", "memory": "8Gi"},
                  "capacity": {"pods": "110", "cpu": "4", "memory": "8Gi"},
                  "conditions": [{"type": "Ready", "status": "True"}],
                  "addresses": [{"type": "InternalIP", "address": "127.0.0.1"}]}}
                """.formatted(node)).ok();
    }

    public List<String> nodes() {
        return call("GET", "/api/v1/nodes", "")
                .ok()
                .path("items")
                .valueStream()
                .map(node -> node.at("/metadata/name").asText())
                .toList();
    }

    /** With the administrator's token. */
    public Api.Answer call(String method, String path, String json) {
        HttpRequest request = HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path))
                .timeout(Duration.ofSeconds(30))
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
                .method(method, HttpRequest.BodyPublishers.ofString(json))
                .build();
        HttpResponse<String> answer =
                client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
        return new Api.Answer(answer.statusCode(), answer.headers(), answer.body());
    }

    /** It wants a client certificate from the cluster's etcd authority. */
    public String etcdUrl() {
        return etcdUrl;
    }

    @Override
    public void close() {
        kill();
        Runtime.getRuntime().removeShutdownHook(atExit);
    }

    private void boot(UserData userData) throws IOException, GeneralSecurityException {
        userData.writeUnder(folder);
        assertThat(pki).as("Only a master's user data hold keys").isDirectory();
        issueCertificates(userData.kubeadm());
        token = Files.readString(pki.resolve("tokens.csv")).split(",", -1)[0];
        client = Trusting.client(Files.readString(pki.resolve("ca.crt")));
        startEtcd();
        startApiServer();
        boolean ready = eventuallyGet(() -> {
            if (!processes.stream().allMatch(Process::isAlive)) return false;
            assertThat(call("GET", "/readyz", "").status()).isEqualTo(200);
            call("GET", "/api/v1/namespaces/kube-system", "").ok();
            return true;
        });
        if (!ready)
            throw new AssertionError(Files.readString(folder.resolve("etcd.log"))
                    + Files.readString(folder.resolve("kube-apiserver.log")));
    }

    /** kubeadm looks nothing up, since it is told its version, its address and its runtime. */
    private void issueCertificates(List<JsonNode> given) throws IOException {
        JsonNode first = given.get(0);
        boolean founder = given.size() > 1;
        ObjectNode init = founder
                ? (ObjectNode) first
                : document("InitConfiguration").set("nodeRegistration", first.get("nodeRegistration"));
        // One that joins would fetch this from the cluster.
        ObjectNode cluster = founder
                ? (ObjectNode) given.get(1)
                : document("ClusterConfiguration")
                        .put("encryptionAlgorithm", "ECDSA-P256")
                        .set("controlPlaneEndpoint", first.at("/discovery/bootstrapToken/apiServerEndpoint"));
        init.withObjectProperty("localAPIEndpoint").put("advertiseAddress", OWN_ADDRESS);
        if (!cluster.has("controlPlaneEndpoint")) cluster.put("controlPlaneEndpoint", "127.0.0.1:" + port);
        String kubeadm = programs.resolve("kubeadm").toString();
        String version =
                Programs.run(Map.of(), "", kubeadm, "version", "--output=short").strip();
        assertThat(version).matches("v\\d+\\.\\d+\\.\\d+.*");
        cluster.put("certificatesDir", pki.toString()).put("kubernetesVersion", version);
        Path config = Files.writeString(folder.resolve("played.yaml"), init + "\n---\n" + cluster + "\n");
        Programs.run(Map.of(), "", kubeadm, "init", "phase", "certs", "all", "--config=" + config);
    }

    private void startEtcd() throws IOException {
        String peer;
        try (var one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            etcdUrl = "https://127.0.0.1:" + one.getLocalPort();
            peer = "http://127.0.0.1:" + other.getLocalPort();
        }
        start("etcd", """
                --name=played --data-dir=../../../etcd --logger=zap --log-level=warn
                --listen-client-urls=%1$s --advertise-client-urls=%1$s
                --listen-peer-urls=%2$s --initial-advertise-peer-urls=%2$s --initial-cluster=played=%2$s
                --client-cert-auth --trusted-ca-file=etcd/ca.crt --cert-file=etcd/server.crt --key-file=etcd/server.key
                """.formatted(etcdUrl, peer));
    }

    private void startApiServer() throws IOException {
        start("kube-apiserver", """
                --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port=%s --endpoint-reconciler-type=none
                --tls-cert-file=apiserver.crt --tls-private-key-file=apiserver.key --client-ca-file=ca.crt
                --etcd-servers=%s --etcd-cafile=etcd/ca.crt
                --etcd-certfile=apiserver-etcd-client.crt --etcd-keyfile=apiserver-etcd-client.key
                --token-auth-file=tokens.csv --authorization-mode=Node,RBAC --requestheader-client-ca-file=front-proxy-ca.crt
                --service-account-issuer=https://127.0.0.1 --service-account-key-file=sa.pub --service-account-signing-key-file=sa.key
                --service-cluster-ip-range=192.0.2.0/24 --disable-admission-plugins=ServiceAccount,TaintNodesByCondition
                """.formatted(port, etcdUrl));
    }

    private void start(String program, String arguments) throws IOException {
        var command = new ArrayList<>(List.of(programs.resolve(program).toString()));
        command.addAll(List.of(arguments.strip().split("\\s+", -1)));
        var builder = new ProcessBuilder(command)
                .directory(pki.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(program + ".log").toFile());
        builder.environment().clear();
        processes.add(builder.start());
    }

    private void kill() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    private static ObjectNode document(String kind) {
        return JSON.createObjectNode()
                .put("apiVersion", "kubeadm.k8s.io/v1beta4")
                .put("kind", kind);
    }
}
