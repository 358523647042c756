package dev.muster.service.bridge;

import static dev.muster.service.bridge.Client.ok;
import static dev.muster.service.bridge.Client.refused;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.HostPort;
import dev.muster.model.Resource;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged server's bridge, beside its REST API, and the two example clients. */
@Tag("backends")
class BridgeIT {
    private static final String WORKLOADS = "namespaces/default/workloads/";
    private static final String IDLE =
            "{\"spec\": {\"replicas\": 0, \"run\": {\"process\": {\"command\": [\"true\"]}}}}";

    private static MusterProcess server;
    private static HostPort address;
    private static Api api;

    @BeforeAll
    static void start(@TempDir Path data) {
        server = MusterProcess.serve(data, "bridge.address=127.0.0.1:0");
        address = HostPort.parse(server.awaitLine("The event bus bridge is listening at "));
        api = server.api();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theAddressIsPrintedBeforeTheReadyLine() {
        assertThat(server.output()).containsSubsequence("bridge is listening at 127.0.0.1:", "Muster is ready");
    }

    @Test
    void aWorkloadIsWrittenAndReadOnTheSameTermsAsOverRest() throws IOException {
        try (var client = connect()) {
            assertThat(effect(client.ask("putWorkload", new JsonObject(IDLE), "name", "web", "dryRun", true)))
                    .isEqualTo("created");
            assertThat(api.get(WORKLOADS + "web").status()).isEqualTo(404);

            for (int i = 0; i < 2; i++)
                assertThat(effect(client.ask("putWorkload", IDLE, "name", "web", "idempotencyKey", "k")))
                        .isEqualTo("created");
            refused(client.ask("putWorkload", IDLE, "name", "other", "idempotencyKey", "k"), "IdempotencyKeyReused");
            refused(client.ask("pauseRollout", null, "name", "web", "idempotencyKey", "k"), "IdempotencyKeyReused");

            eventually(() -> assertThat(ok(client.ask("getWorkload", null, "name", "web")))
                    .isEqualTo(new JsonObject(api.get(WORKLOADS + "web").body())));
            String tag = client.ask("getWorkload", null, "name", "web")
                    .getJsonObject("headers")
                    .getString("etag");
            assertThat(api.get(WORKLOADS + "web").headers().firstValue("ETag")).contains(tag);
            String patch =
                    "{\"metadata\": {\"labels\": {\"tier\": \"edge\"}}, \"spec\": {\"run\": {\"process\": {\"command\": [\"false\"]}}}}";
            assertThat(effect(client.ask("patchWorkload", patch, "name", "web", "ifMatch", tag)))
                    .isEqualTo("changed");
            refused(client.ask("deleteWorkload", null, "name", "web", "ifMatch", tag), "PreconditionFailed");
            assertThat(ok(client.ask("listWorkloads", null, "selector", "tier=edge"))
                            .getJsonArray("items"))
                    .hasSize(1);
            assertThat(ok(client.ask("listWorkloads", null, "selector", "tier=edge", "phase", "deleting"))
                            .getJsonArray("items"))
                    .isEmpty();

            for (String verb : List.of("pauseRollout", "resumeRollout", "undoRollout", "explainWorkload"))
                ok(client.ask(verb, null, "name", "web"));
            assertThat(api.get(WORKLOADS + "web")
                            .ok()
                            .at("/spec/run/process/command/0")
                            .asText())
                    .isEqualTo("true");

            client.send(client.frame("send", "muster.deleteWorkload", null, "name", "web")
                    .putNull("replyAddress"));
            eventually(() -> assertThat(api.get(WORKLOADS + "web").status()).isEqualTo(404));
            client.hearsOnlyAPong();
        }
    }

    @Test
    void refusalsAreTheDocumentsOfRest() throws IOException {
        api.put(WORKLOADS + "taken", IDLE).ok();
        try (var client = connect();
                var stranger = new Client(address.port(), "wrong")) {
            String misspelt = "spec:\n  replicsa: 2\n  run: {process: {command: []}}\n";
            String named = new JsonObject(IDLE)
                    .put("metadata", JsonObject.of("name", "taken"))
                    .encode();
            same(client.ask("putWorkload", misspelt, "name", "bad"), api.send("PUT", WORKLOADS + "bad", misspelt));
            same(client.ask("apply", misspelt), api.apply(misspelt));
            same(client.ask("createWorkload", new JsonObject(named)), api.post("namespaces/default/workloads", named));
            same(client.ask("getWorkload", null, "name", "absent"), api.get(WORKLOADS + "absent"));
            same(
                    client.ask("scaleWorkload", JsonObject.of("replicas", -1), "name", "taken"),
                    api.post(WORKLOADS + "taken/scale", "{\"replicas\":-1}"));
            same(
                    client.ask("deleteWorkload", "dryRun: true", "name", "taken"),
                    api.send("DELETE", WORKLOADS + "taken", "dryRun: true"));
            same(client.ask("listWorkloads", null, "selector", "a in"), api.get("workloads?selector=a+in"));
            same(stranger.ask("listWorkloads", null), new Api(server.url(), "wrong").get("workloads"));

            assertThat(refused(client.ask("deleteWorkload", null, "name", "taken", "dryrun", true), "Invalid")
                            .getString("detail"))
                    .contains("headers.dryrun", "did you mean dryRun?");
            refused(client.ask("deleteWorkload", null), "Invalid");
            refused(client.ask("deleteWorkload", null, "name", "taken", "idempotencyKey", ""), "Invalid");
            refused(client.ask("listWorkloads", null, "cursor", "\0"), "Invalid");
            refused(client.ask("listWorkloads", null, "phase", "Running"), "Invalid");
            refused(client.ask("listWorkloads", null, "cluster", "east"), "Invalid");
            refused(client.ask("apply", "", "prune", true), "Invalid");
            refused(client.register("muster.events", "after", 1_000_000_000), "RevisionGone");
            api.get(WORKLOADS + "taken").ok();
        }
    }

    @Test
    void applyPlansAndPrunesAndItsEventsAreThoseOfRest() throws IOException {
        String document = """
                apiVersion: %s
                kind: Workload
                metadata: {name: NAME, namespace: shop}
                spec: {replicas: 0, run: {process: {command: ["true"]}}}
                """.formatted(Resource.API_VERSION);
        String both = document.replace("NAME", "a") + "---\n" + document.replace("NAME", "b");
        try (var client = connect();
                var follower = connect()) {
            long after = ok(follower.register("muster.events", "namespace", "shop", "kind", "Workload"))
                    .getLong("after");
            assertThat(ok(client.ask("plan", both)))
                    .isEqualTo(new JsonObject(api.send("POST", "plan", both).body()));
            assertThat(ok(client.ask("apply", both, "owner", "git")).getJsonArray("items"))
                    .hasSize(2);
            ok(client.ask("apply", document.replace("NAME", "a"), "owner", "git", "prune", "true"));
            eventually(() -> assertThat(api.list("namespaces/shop/workloads")).hasSize(1));

            JsonArray events = new JsonObject(api.get("events?namespace=shop&kind=Workload&after=" + after)
                            .body())
                    .getJsonArray("items");
            assertThat(events.encode()).contains("WorkloadCreated", "WorkloadDeleted");
            for (Object event : events) assertThat(ok(follower.next())).isEqualTo(event);
            assertThat(ok(client.ask("listEvents", null, "namespace", "shop", "after", after, "limit", 1))
                            .getJsonArray("items"))
                    .containsExactly(events.getValue(0));
        }
    }

    @Test
    void thePythonExampleRunsWhatTheNodeExampleSubmits(@TempDir Path logs) throws Exception {
        Process cluster = example(logs.resolve("cluster"), "python3", "cluster.py", "garage");
        Process submitter = null;
        try {
            eventually(() -> assertThat(api.get("namespaces/default/clusters/garage")
                            .ok()
                            .at("/status/phase")
                            .asText())
                    .as(Files.readString(logs.resolve("cluster")))
                    .isEqualTo("Ready"));
            submitter = example(logs.resolve("workload"), "node", "workload.mjs", "hello");
            boolean ended = submitter.waitFor(1, TimeUnit.MINUTES);
            String story = Files.readString(logs.resolve("workload"));
            assertThat(ended)
                    .as(story + Files.readString(logs.resolve("cluster")))
                    .isTrue();
            assertThat(story)
                    .containsSubsequence(
                            "WorkloadCreated",
                            "WorkloadReady",
                            "Scaled from 1 to 3",
                            "WorkloadReady",
                            "WorkloadDeleted");
            assertThat(submitter.exitValue()).isZero();
            eventually(() -> assertThat(Files.readAllLines(logs.resolve("cluster")))
                    .filteredOn(line -> line.endsWith("is Stopped"))
                    .hasSize(3));
            assertThat(Files.readAllLines(logs.resolve("cluster")))
                    .filteredOn(line -> line.endsWith("is Running"))
                    .hasSize(3);
            assertThat(api.list("instances?cluster=garage")).isEmpty();
        } finally {
            cluster.destroyForcibly();
            if (submitter != null) submitter.destroyForcibly();
        }
    }

    @Test
    void reportsOverTheBridgeAreAClustersHeartbeat() throws IOException {
        try (var client = connect()) {
            ok(client.ask(
                    "putCluster", "spec: {provider: external, heartbeat: 2s}", "namespace", "yard", "name", "shed"));
            Callable<String> phase = () -> ok(client.ask("getCluster", null, "namespace", "yard", "name", "shed"))
                    .getJsonObject("status")
                    .getString("phase");
            eventually(() -> assertThat(phase.call()).isEqualTo("Unreachable"));
            eventually(() -> {
                ok(client.ask("reportCluster", JsonObject.of("health", "Ready"), "namespace", "yard", "name", "shed"));
                assertThat(phase.call()).isEqualTo("Ready");
            });
            ok(client.ask("deleteCluster", null, "namespace", "yard", "name", "shed", "force", true));
        }
    }

    private static Process example(Path log, String interpreter, String program, String name) throws IOException {
        var builder = new ProcessBuilder(interpreter, "examples/bridge/" + program, address.toString(), name);
        builder.environment().put("MUSTER_TOKEN", server.token());
        return builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    private static Client connect() throws IOException {
        return new Client(address.port(), server.token());
    }

    private static String effect(JsonObject reply) {
        return ok(reply).getString("effect");
    }

    private static void same(JsonObject frame, Api.Answer rest) {
        var problem = new JsonObject(rest.body());
        assertThat(refused(frame, problem.getString("code"))).isEqualTo(problem);
    }
}
