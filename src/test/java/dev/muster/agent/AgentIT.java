package dev.muster.agent;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real agents and real processes under the packaged server. Each test has clusters of its own. */
@Tag("backends")
class AgentIT {
    private static final String DEFAULT = "namespaces/default/";

    @TempDir
    static Path data;

    private static MusterProcess server;
    private static Api api;

    private final List<MusterProcess> agents = new ArrayList<>();

    /** A ready instance, and the process that answered at its endpoint. */
    private record Serving(String instance, String cluster, long pid, Api endpoint) {}

    @BeforeAll
    static void serve() {
        server = MusterProcess.serve(data.resolve("server"), "collector.interval=200ms", "failover.after=1h");
        api = server.api();
    }

    @AfterEach
    void endAgentsAndTheirProcesses() {
        agents.forEach(MusterProcess::close);
    }

    @AfterAll
    static void endServer() {
        if (server != null) server.close();
    }

    @Test
    void aProcessServesFromASecondClusterWhenItsHostIsLost() throws Exception {
        Map<String, MusterProcess> hosts = Map.of("east", join("east"), "west", join("west"));
        hosts.keySet().forEach(cluster -> awaitPhase(cluster, "Ready"));
        runWorkload("web", "east, west", "500ms");
        Serving first = awaitServing("web");
        String lost = first.cluster();

        hosts.get(lost).killAll();

        awaitPhase(lost, "Unreachable");
        assertThat(status(lost).has("homeScheduler")).isFalse();
        assertThat(eventTypes(lost)).contains("ClusterDetached");
        Serving second = awaitServing("web");
        assertThat(second.cluster()).isNotEqualTo(lost);
        assertThatThrownBy(() -> first.endpoint().get("/")).isInstanceOf(UncheckedIOException.class);
        assertThat(api.get(DEFAULT + "instances/" + first.instance())
                        .ok()
                        .at("/status/phase")
                        .asText())
                .isEqualTo("Lost");

        // The agent starts what it was given before it has a link, and only then learns that it is surplus.
        hosts.get(lost).restart();
        long surplus =
                Long.parseLong(hosts.get(lost).awaitLine("Started instance " + first.instance() + " as process "));

        hosts.get(lost).awaitLine("Stopped instance " + first.instance());
        assertThat(Processes.isAlive(surplus)).isFalse();
        awaitPhase(lost, "Ready");
        eventually(() -> assertThat(instances("web"))
                .extracting(one -> one.at("/status/phase").asText())
                .doesNotContain("Lost", "Stopping"));
        assertThat(awaitServing("web").pid()).isEqualTo(second.pid());
    }

    @Test
    void aProcessOutlivesItsAgentAndStaysSupervised() throws Exception {
        MusterProcess agent = join("rack");
        awaitPhase("rack", "Ready");
        runWorkload("api", "rack", "1h");
        Serving before = awaitServing("api");

        agent.kill();
        assertThat(before.endpoint().get("/?meanwhile").body()).isEqualTo("rack " + before.pid());
        agent.restart();
        agent.awaitLine("Joined cluster rack");

        Serving after = awaitServing("api");
        assertThat(after.instance()).isEqualTo(before.instance());
        assertThat(after.pid()).isEqualTo(before.pid());
        String logs = DEFAULT + "instances/" + before.instance() + "/logs";
        assertThat(api.get(logs).body().lines())
                .containsOnlyOnce("pid " + before.pid(), "token null", "asked meanwhile");
        assertThat(api.get(logs + "?lines=1").body()).isEqualTo("asked meanwhile\n");

        Processes.kill(before.pid());
        eventually(
                () -> assertThat(instances("api").get(0).at("/status/restarts").asInt())
                        .isEqualTo(1));
        Serving restarted = awaitServing("api");
        assertThat(before.endpoint().get("/").body()).isEqualTo("rack " + restarted.pid());

        assertThat(api.delete(DEFAULT + "workloads/api").status()).isIn(202, 204);
        eventually(() -> assertThat(api.get(DEFAULT + "workloads/api").status()).isEqualTo(404));
        assertThat(Processes.isAlive(restarted.pid())).isFalse();
    }

    @Test
    void aNewAgentWithABadTokenSaysSoAndEnds() {
        MusterProcess agent = agent("nowhere", "wrong");

        assertThat(agent.awaitExit()).isEqualTo(1);
        assertThat(agent.output())
                .contains("error: Muster at " + server.grpc() + " refused the token")
                .doesNotContain("Exception");
    }

    private MusterProcess join(String cluster) {
        api.put(DEFAULT + "clusters/" + cluster, "{\"spec\": {\"provider\": \"nodes\"}}")
                .ok();
        return agent(cluster, server.token());
    }

    private MusterProcess agent(String cluster, String token) {
        MusterProcess agent = MusterProcess.start(
                Map.of("MUSTER_TOKEN", token),
                "agent",
                "--container-engine=none",
                "--join",
                server.grpc().toString(),
                "--cluster",
                cluster,
                "--data",
                data.resolve(cluster).toString());
        agents.add(agent);
        return agent;
    }

    private static void runWorkload(String name, String clusters, String failoverAfter) throws Exception {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        Path classes = Path.of(PidServer.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        api.apply("""
                apiVersion: muster/v1
                kind: Workload
                metadata: {name: %s}
                spec:
                  run:
                    process:
                      command: ['%s', '-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', -cp, '%s', %s, $(PORT_HTTP)]
                    ports: [{name: http}]
                    readiness: {http: {port: http}, interval: 200ms}
                  resources: {cpu: 100m}
                  placement: {where: {cluster: [%s]}}
                  failover: {after: %s}
                """.formatted(name, java, classes, PidServer.class.getName(), clusters, failoverAfter))
                .ok();
    }

    private static Serving awaitServing(String workload) {
        return eventuallyGet(() -> {
            List<JsonNode> all = instances(workload);
            List<JsonNode> ready = all.stream()
                    .filter(one -> one.at("/status/ready").asBoolean())
                    .toList();
            assertThat(ready).as("ready among %s", all).hasSize(1);
            JsonNode instance = ready.get(0);
            String cluster = instance.at("/spec/cluster").asText();
            assertThat(instance.at("/status/endpoints/0/host").asText()).isEqualTo("127.0.0.1");
            var endpoint = new Api(
                    "http://127.0.0.1:"
                            + instance.at("/status/endpoints/0/port").asInt(),
                    "none");
            String answer = endpoint.get("/").body();
            assertThat(answer).startsWith(cluster + " ");
            return new Serving(
                    instance.at("/metadata/name").asText(),
                    cluster,
                    Long.parseLong(answer.substring(cluster.length() + 1)),
                    endpoint);
        });
    }

    private static List<JsonNode> instances(String workload) {
        return api.list(DEFAULT + "instances?workload=" + workload);
    }

    private static JsonNode status(String cluster) {
        return api.get(DEFAULT + "clusters/" + cluster).ok().path("status");
    }

    private static void awaitPhase(String cluster, String phase) {
        eventually(() -> {
            JsonNode status = status(cluster);
            assertThat(status.path("phase").asText()).as("%s", status).isEqualTo(phase);
        });
    }

    private static List<String> eventTypes(String name) {
        return api.events().stream()
                .filter(event -> event.path("name").asText().equals(name))
                .map(event -> event.path("type").asText())
                .toList();
    }
}
