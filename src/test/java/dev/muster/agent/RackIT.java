package dev.muster.agent;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestImage;
import io.vertx.core.Vertx;
import io.vertx.core.net.NetSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One cluster of several real agents with real containers, under the packaged server. */
@Tag("backends")
class RackIT {
    private static final String DEFAULT = "namespaces/default/";

    @TempDir
    Path data;

    private final List<MusterProcess> agents = new ArrayList<>();
    private final Set<String> uids = new HashSet<>();
    private MusterProcess server;
    private Api api;

    @BeforeEach
    void serve() {
        server = MusterProcess.serve(
                data.resolve("server"),
                "collector.interval=200ms",
                "failover.after=1s",
                "providers.map.kubernetes=fake");
        api = server.api();
        api.put(DEFAULT + "clusters/rack", "{\"spec\": {\"provider\": \"nodes\"}}")
                .ok();
    }

    @AfterEach
    void endEverything() {
        try {
            instances();
        } finally {
            agents.forEach(MusterProcess::close);
            server.close();
            uids.forEach(this::removeContainers);
        }
    }

    @Test
    void hostsJoinCrashAndReturnWhileTheClusterStaysReady() {
        MusterProcess first = join("one");
        apply(2, TestImage.name(), "{where: {cluster: [rack]}}");
        eventually(() -> assertThat(readyOn("/spec/node")).containsExactly("one", "one"));
        List<String> doomed = readyOn("/metadata/uid");
        int eventsBefore = api.events().size();

        join("two");
        first.killAll();

        eventually(() -> assertThat(readyOn("/spec/node")).containsExactly("two", "two"));
        assertThat(readyNodes()).containsExactly("two");
        for (JsonNode instance : instances()) {
            if (doomed.contains(instance.at("/metadata/uid").asText())) {
                assertThat(instance.at("/status/phase").asText()).isEqualTo("Lost");
            } else {
                var endpoint = new Api(
                        "http://127.0.0.1:"
                                + instance.at("/status/endpoints/0/port").asInt(),
                        "none");
                assertThat(endpoint.get("/").body()).isEqualTo("two\n");
            }
        }

        first.restart();

        eventually(() -> assertThat(instances()).hasSize(2));
        assertThat(doomed).allSatisfy(uid -> assertThat(containers(uid)).isEmpty());
        eventually(() -> assertThat(readyNodes()).containsExactly("one", "two"));
        assertThat(api.events().stream()
                        .skip(eventsBefore)
                        .map(event -> event.path("type").asText()))
                .doesNotContain("ClusterDetached", "ClusterFailedOver");
    }

    @Test
    void anImageThatCannotBePulledIsTriedOnAnotherCluster() {
        // It is no registry, and hangs up on whoever calls.
        Vertx vertx = Vertx.vertx();
        try {
            int port = await(vertx.createNetServer()
                            .connectHandler(NetSocket::close)
                            .listen(0, "127.0.0.1"))
                    .actualPort();
            join("one");
            api.put(DEFAULT + "clusters/cloud", "{\"spec\": {\"provider\": \"kubernetes\"}}")
                    .ok();
            eventually(() -> assertThat(api.get(DEFAULT + "clusters/cloud")
                            .ok()
                            .at("/status/phase")
                            .asText())
                    .isEqualTo("Ready"));

            apply(1, "127.0.0.1:" + port + "/missing:1", "{tiers: [{where: {cluster: [rack]}}, {where: {}}]}");

            eventually(() -> assertThat(readyOn("/spec/cluster")).containsExactly("cloud"));
            assertThat(api.events())
                    .anyMatch(event -> event.path("message").asText().contains("/missing:1 cannot be pulled: "));
        } finally {
            await(vertx.close());
        }
    }

    private MusterProcess join(String node) {
        MusterProcess agent = MusterProcess.start(
                Map.of("MUSTER_TOKEN", server.token()),
                "agent",
                "--join=" + server.grpc(),
                "--cluster=rack",
                "--name=" + node,
                "--data=" + data.resolve(node),
                "--container-engine=podman",
                "--host-network",
                "--stop-grace=0s");
        agents.add(agent);
        eventually(() -> assertThat(readyNodes()).contains(node));
        return agent;
    }

    private void apply(int replicas, String image, String placement) {
        api.apply("""
                apiVersion: muster/v1
                kind: Workload
                metadata: {name: web}
                spec:
                  replicas: %d
                  run:
                    container:
                      image: "%s"
                      command: [sh, -c, "echo $MUSTER_NODE >/tmp/index.html; exec httpd -f -p $(PORT_HTTP) -h /tmp"]
                    ports: [{name: http}]
                    readiness: {http: {port: http}, interval: 200ms}
                  resources: {cpu: 100m, memory: 32Mi}
                  placement: %s
                """.formatted(replicas, image, placement)).ok();
    }

    private List<JsonNode> instances() {
        List<JsonNode> all = api.list(DEFAULT + "instances");
        all.forEach(instance -> uids.add(instance.at("/metadata/uid").asText()));
        return all;
    }

    /** That field of each ready instance. */
    private List<String> readyOn(String field) {
        return instances().stream()
                .filter(one -> one.at("/status/ready").asBoolean())
                .map(one -> one.at(field).asText())
                .toList();
    }

    private List<String> readyNodes() {
        var names = new ArrayList<String>();
        for (JsonNode node : api.get(DEFAULT + "clusters/rack").ok().at("/status/room/nodes")) {
            if (node.path("ready").asBoolean()) names.add(node.path("name").asText());
        }
        return names;
    }

    private static List<String> containers(String uid) {
        return TestImage.podman("ps", "--all", "--quiet", "--filter=label=dev.muster.uid=" + uid)
                .lines()
                .toList();
    }

    private void removeContainers(String uid) {
        containers(uid).forEach(id -> TestImage.podman("rm", "--force", "--time=0", id));
    }
}
