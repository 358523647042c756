package dev.muster.provider.kubernetes;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.Eventually;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged server, with two real Kubernetes control planes and an agent with real podman. Each test leaves all three Ready. */
@Tag("backends")
class KubernetesIT {
    private static final String DEFAULT = "namespaces/default/";

    @TempDir
    static Path folder;

    private static final Deque<AutoCloseable> started = new ArrayDeque<>();
    private static ControlPlane east;
    private static ControlPlane west;
    private static MusterProcess server;
    private static Api api;

    @BeforeAll
    static void joinThreeClusters() throws IOException {
        east = keep(new ControlPlane(folder.resolve("east")));
        west = keep(new ControlPlane(folder.resolve("west")));
        server = keep(MusterProcess.serve(
                folder.resolve("server"), "collector.interval=300ms", "collector.timeout=15s", "failover.after=2s"));
        api = server.api();
        api.put(DEFAULT + "clusters/rack", "{\"spec\": {\"provider\": \"nodes\"}}")
                .ok();
        keep(MusterProcess.start(
                Map.of("MUSTER_TOKEN", server.token()),
                "agent",
                "--join=" + server.grpc(),
                "--cluster=rack",
                "--data=" + folder.resolve("agent"),
                "--container-engine=podman",
                "--host-network",
                "--stop-grace=0s"));

        assertThat(join(
                        0,
                        east,
                        east.token(),
                        "east",
                        "--region=eu-east",
                        "--price=0.04",
                        "--label=tier=core",
                        "--storage-class=fast",
                        "--public-service=LoadBalancer"))
                .contains("providerconfig/east created", "cluster/east created", "cluster/east is Ready");
        join(0, west, west.token(), "west");
        awaitPhase("rack", "Ready");
        eventually(() -> assertThat(api.get(DEFAULT + "clusters/rack")
                        .ok()
                        .at("/status/room/runs")
                        .toString())
                .contains("container"));
    }

    @AfterEach
    void removeTheWorkload() {
        api.delete(DEFAULT + "workloads/web");
        eventually(() -> assertThat(api.list(DEFAULT + "workloads")).isEmpty());
        eventually(() -> assertThat(api.list(DEFAULT + "instances")).isEmpty());
        assertThat(Stream.of(east, west).flatMap(plane -> plane.list(ControlPlane.PODS).stream()))
                .isEmpty();
    }

    @AfterAll
    static void endEverything() throws Exception {
        while (!started.isEmpty()) started.pop().close();
    }

    @Test
    void aWorkloadOutlivesAnApiServerAndItsSurplusIsRemovedWhenThatReturns() {
        runOnEachCluster();
        JsonNode onEast = instanceOn("east");
        String uid = onEast.at("/metadata/uid").asText();
        assertThat(east.pods(uid)).hasSize(1);
        assertThat(api.get(DEFAULT + "instances/" + onEast.at("/metadata/name").asText() + "/logs")
                        .body())
                .startsWith("one\ntwo\n");
        assertThat(containerOnRack().get("/").body()).isEqualTo("rack\n");

        east.killApiServer();
        try {
            awaitPhase("east", "Unreachable");
            eventually(() -> assertThat(ready("/spec/cluster")).hasSize(3).doesNotContain("east"));
            assertThat(instanceOn("east").at("/status/phase").asText()).isEqualTo("Lost");
        } finally {
            east.kubelet().lingering().add(uid);
            east.up();
        }
        List<String> serving = ready("/metadata/uid");
        eventually(() ->
                assertThat(instanceOn("east").at("/status/phase").asText()).isEqualTo("Stopping"));
        assertThat(east.pods(uid)).hasSize(1);

        east.kubelet().lingering().remove(uid);
        eventually(() -> assertThat(api.list(DEFAULT + "instances")).hasSize(3));
        assertThat(east.pods(uid)).isEmpty();
        assertThat(ready("/metadata/uid")).isEqualTo(serving);
        awaitPhase("east", "Ready");
    }

    @Test
    void anImageThatOneClusterCannotPullRunsOnAnother() {
        east.kubelet().lack("only-west");
        run(1, "only-west", "{tiers: [{where: {cluster: [east]}}, {where: {cluster: [west]}}]}");

        eventually(() -> assertThat(ready("/spec/cluster")).containsExactly("west"));
        assertThat(api.events())
                .anyMatch(event -> event.path("message").asText().contains("cannot be pulled: only-west: not found"));
    }

    @Test
    void revokedCredentialsMakeAClusterUnavailableAndNewOnesAreTakenWithoutARestart() throws IOException {
        String revoked = east.token("short-lived");
        join(0, east, revoked, "east");
        run(1, "web", "{tiers: [{where: {cluster: [east]}}, {where: {cluster: [west]}}]}");
        eventually(() -> assertThat(ready("/spec/cluster")).containsExactly("east"));
        List<String> before = ready("/metadata/uid");
        int eventsBefore = api.events().size();

        east.call("DELETE", "/api/v1/namespaces/muster/secrets/short-lived", "").ok();
        assertThat(awaitPhase("east", "Unavailable")).contains("refuses its credentials (401)");
        assertThat(join(1, east, revoked, "east", "--timeout=3s")).contains("cluster/east is Unavailable: ", "(401)");

        String fresh = east.token();
        assertThat(join(0, east, fresh, "east")).contains("providerconfig/east changed", "cluster/east unchanged");
        eventually(() -> assertThat(ready("/metadata/uid")).isEqualTo(before));
        assertThat(api.events().stream()
                        .skip(eventsBefore)
                        .map(event -> event.path("type").asText()))
                .doesNotContain("ClusterFailedOver", "InstanceScheduled", "InstanceLost", "InstanceStopping");
        JsonNode cluster = api.get(DEFAULT + "clusters/east").ok();
        assertThat(Stream.of(
                                "/spec/region",
                                "/spec/price",
                                "/metadata/labels/tier",
                                "/spec/kubernetes/storageClass",
                                "/spec/kubernetes/publicService")
                        .map(field -> cluster.at(field).asText()))
                .containsExactly("eu-east", "0.04", "core", "fast", "LoadBalancer");
        assertThat(server.output()
                        + api.events()
                        + api.get(DEFAULT + "providerconfigs").body())
                .doesNotContain(revoked, fresh);
    }

    @Test
    void aClusterIsNotTakenUnderASecondNameNorANameForASecondCluster() throws IOException {
        assertThat(join(1, west, west.token(), "west-again"))
                .contains("cluster/west-again is Unavailable: It is the same cluster as west,");
        run(2, "web", "{where: {provider: [kubernetes]}, spread: [{by: cluster}]}");
        eventually(() -> assertThat(ready("/spec/cluster")).containsExactlyInAnyOrder("east", "west"));
        assertThat(api.delete(DEFAULT + "clusters/west-again").status()).isIn(202, 204);
        eventually(() ->
                assertThat(api.get(DEFAULT + "clusters/west-again").status()).isEqualTo(404));
        assertThat(west.list(ControlPlane.PODS)).hasSize(1);

        assertThat(join(1, west, west.token(), "east"))
                .contains("cluster/east is registered already, with the address " + east.url());
    }

    @Test
    void whatARestoredDatabaseDoesNotKnowIsReportedAndRemovedOnlyOnCommand() throws IOException {
        List<String> clusters = List.of("east", "west", "rack");
        Path database = folder.resolve("server/postgres");
        Path backup = folder.resolve("backup");
        server.stop();
        Programs.run(Map.of(), "", "cp", "-a", database.toString(), backup.toString());
        server.restart();
        clusters.forEach(cluster -> awaitPhase(cluster, "Ready"));
        runOnEachCluster();
        String uid = instanceOn("east").at("/metadata/uid").asText();
        Api container = containerOnRack();

        server.stop();
        Files.move(database, folder.resolve("lost"));
        Files.move(backup, database);
        server.restart();

        clusters.forEach(cluster -> eventually(() -> assertThat(strays(cluster)).hasSize(1)));
        assertThat(strays("east").toString()).contains(uid);
        assertThat(api.list(DEFAULT + "instances")).isEmpty();
        assertThat(east.pods(uid)).hasSize(1);
        assertThat(container.get("/").body()).isEqualTo("rack\n");

        clusters.forEach(cluster -> api.post(DEFAULT + "clusters/" + cluster + "/remove-strays", "{}")
                .ok());
        clusters.forEach(cluster -> eventually(() -> assertThat(strays(cluster)).isEmpty()));
        assertThat(east.pods(uid)).isEmpty();
        assertThatThrownBy(() -> container.get("/")).isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aJobWithASecretAndAVolumeFinishesAndLeavesOnlyItsClaimUntilThatIsDeleted() {
        api.apply("""
                apiVersion: muster/v1
                kind: Secret
                metadata: {name: db}
                spec: {data: {password: open-sesame}}
                ---
                apiVersion: muster/v1
                kind: Workload
                metadata: {name: web}
                spec:
                  placement: {where: {cluster: [west]}}
                  run:
                    container: {image: batch}
                    restart: never
                    env: [{name: PASSWORD, secret: {name: db, key: password}}]
                    ports: [{name: http, expose: public}]
                    volumes: [{name: data, path: /data}]
                """).ok();
        eventually(() -> assertThat(ready("/status/endpoints/0/host")).containsExactly("127.0.0.1"));
        String uid = instanceOn("west").at("/metadata/uid").asText();
        assertThat(west.list(ControlPlane.SECRETS, uid)).hasSize(1);

        west.kubelet().end(west.pods(uid).get(0), 0);
        eventually(() ->
                assertThat(instanceOn("west").at("/status/phase").asText()).isEqualTo("Succeeded"));
        assertThat(api.get(DEFAULT + "instances/" + ControlPlane.nameOf(instanceOn("west")) + "/logs")
                        .body())
                .startsWith("one\n");

        removeTheWorkload();
        assertThat(Stream.of(ControlPlane.JOBS, ControlPlane.SERVICES, ControlPlane.SECRETS))
                .allMatch(kind -> west.list(kind, uid).isEmpty());
        assertThat(west.list(ControlPlane.CLAIMS)).hasSize(1);
        assertThat(api.delete(DEFAULT + "volumes/"
                                + ControlPlane.nameOf(
                                        api.list(DEFAULT + "volumes").get(0)))
                        .status())
                .isEqualTo(202);
        eventually(() -> assertThat(api.list(DEFAULT + "volumes")).isEmpty());
        assertThat(west.list(ControlPlane.CLAIMS)).isEmpty();
        assertThat(server.output() + api.events()).doesNotContain("open-sesame");
    }

    private static void runOnEachCluster() {
        run(3, TestImage.name(), "{spread: [{by: cluster}]}");
        eventually(() -> assertThat(ready("/spec/cluster"))
                .as(KubernetesIT::crashes)
                .containsExactlyInAnyOrder("east", "west", "rack"));
    }

    private static Api containerOnRack() {
        return new Api(
                "http://127.0.0.1:"
                        + instanceOn("rack").at("/status/endpoints/0/port").asInt(),
                "none");
    }

    private static JsonNode strays(String cluster) {
        return api.get(DEFAULT + "clusters/" + cluster).ok().at("/status/strays");
    }

    private static <T extends AutoCloseable> T keep(T resource) {
        started.push(resource);
        return resource;
    }

    /** Gives the command's output, after checking its exit status. */
    private static String join(int status, ControlPlane plane, String token, String name, String... options)
            throws IOException {
        Files.writeString(folder.resolve("ca.crt"), plane.authority());
        Path kubeconfig = Files.writeString(folder.resolve("kubeconfig"), """
                clusters: [{name: c, cluster: {server: "%s", certificate-authority: ca.crt}}]
                users: [{name: u, user: {token: %s}}]
                contexts: [{name: other, context: {cluster: gone}}, {name: %s, context: {cluster: c, user: u}}]
                current-context: other
                """.formatted(plane.url(), token, name));
        try (MusterProcess command = MusterProcess.start(
                Map.of("MUSTER_SERVER", server.url(), "MUSTER_TOKEN", server.token()),
                Stream.concat(Stream.of("join", "--kubeconfig=" + kubeconfig, "--context=" + name), Stream.of(options))
                        .toArray(String[]::new))) {
            int exit = command.awaitExit();
            assertThat(exit).as("%s", command.output()).isEqualTo(status);
            return command.output();
        }
    }

    private static void run(int replicas, String image, String placement) {
        api.apply("""
                apiVersion: muster/v1
                kind: Workload
                metadata: {name: web}
                spec:
                  replicas: %d
                  placement: %s
                  resources: {cpu: 100m, memory: 64Mi}
                  run:
                    env: [{name: ROOT, value: /tmp}]
                    container:
                      image: "%s"
                      command: [sh, -c]
                      args: ["echo $(MUSTER_CLUSTER) >$ROOT/index.html; exec httpd -f -p 127.0.0.1:$(PORT_HTTP) -h $ROOT"]
                    ports: [{name: http}]
                    readiness: {http: {port: http}, interval: 200ms}
                """.formatted(replicas, placement, image)).ok();
    }

    /** That field of each instance that serves. */
    private static List<String> ready(String field) {
        return api.list(DEFAULT + "instances?phase=Running").stream()
                .filter(instance -> instance.at("/status/ready").asBoolean())
                .map(instance -> instance.at(field).asText())
                .toList();
    }

    private static String crashes() {
        return api.events().stream()
                .filter(event -> event.path("type").asText().matches("Instance(Crashed|Failed)"))
                .map(event -> event.path("message").asText())
                .distinct()
                .collect(Collectors.joining(" "));
    }

    private static JsonNode instanceOn(String cluster) {
        return api.list(DEFAULT + "instances?cluster=" + cluster).get(0);
    }

    /** Gives the reason. */
    private static String awaitPhase(String cluster, String phase) {
        return Eventually.eventuallyGet(() -> {
            JsonNode status = api.get(DEFAULT + "clusters/" + cluster).ok().path("status");
            assertThat(status.path("phase").asText()).as("%s", status).isEqualTo(phase);
            return status.path("reason").asText();
        });
    }
}
