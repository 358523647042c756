package dev.muster.provider.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.Eventually;
import dev.muster.testing.MusterProcess;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What must hold on every cloud, with the packaged jar. No guest boots, so the test plays the master. */
@Tag("backends")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class CloudScenarios {
    protected static final String CLUSTERS = "namespaces/default/clusters/";
    protected static final String WORKLOADS = "namespaces/default/workloads/";
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    protected MusterProcess server;
    protected Api api;
    private Path folder;

    /** A machine as the back end shows it to a client that shares no code with Muster. */
    public record Seen(String id, String name) {}

    protected abstract void startBackEnd() throws Exception;

    protected abstract void stopBackEnd() throws Exception;

    protected abstract String provider();

    /** The inside of a ProviderConfig's {@code spec.PROVIDER}, as of a YAML map in flow style. */
    protected abstract String credentials();

    /** The same for {@code spec.cloud}. It is used in {@code spec.provision} too. */
    protected abstract String cloudFields();

    protected abstract String image();

    /** One of which six fit. */
    protected abstract String flavor();

    protected abstract boolean hasPublicAddresses();

    /** All that are not gone, but those that the back end came with. */
    protected abstract List<Seen> machines() throws Exception;

    /** The ids of all public addresses, and of whatever else can outlive a machine. */
    protected abstract List<String> addresses() throws Exception;

    /** Decoded. */
    protected abstract String userData(Seen machine) throws Exception;

    /** Behind Muster's back. */
    protected abstract void destroy(Seen machine) throws Exception;

    @BeforeAll
    void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        startBackEnd();
        server = MusterProcess.serve(
                folder.resolve("data"),
                "dial.loopbackOnly=true",
                "collector.interval=2s",
                "collector.timeout=10s",
                "clouds.settle=15s",
                "providers.fake.enabled=true");
        api = server.api();
        api.apply("{apiVersion: muster/v1, kind: ProviderConfig, metadata: {name: cloud}, spec: {%s: {%s}}}"
                        .formatted(provider(), credentials()))
                .ok();
    }

    @AfterAll
    void stop() throws Exception {
        try {
            if (server != null) server.close();
        } finally {
            stopBackEnd();
        }
    }

    @Test
    void aVmWorkloadIsPlacedScaledAndDeletedThoughMusterIsKilled() throws Exception {
        registerCloud("pool");
        assertThat(cluster("pool").at("/status/room/runs").toString()).isEqualTo("[\"vm\"]");
        api.apply(vms(
                        "web",
                        2,
                        "userData: \"#cloud-config\\nhostname: '<a&b>'\"",
                        "ports: [{name: http, port: 80, expose: %s}]"
                                .formatted(hasPublicAddresses() ? "public" : "cluster")))
                .ok();
        server.kill();
        server.restart();
        awaitRunning("web", 2);
        assertThat(addresses()).hasSize(hasPublicAddresses() ? 2 : 0);
        assertThat(userData(machines().get(0))).isEqualTo("#cloud-config\nhostname: '<a&b>'");

        api.post(WORKLOADS + "web/scale", "{\"replicas\": 3}").ok();
        awaitRunning("web", 3);
        api.post(WORKLOADS + "web/scale", "{\"replicas\": 1}").ok();
        awaitRunning("web", 1);

        api.delete(WORKLOADS + "web");
        awaitGone(WORKLOADS + "web");
        assertNothingIsLeft();
        assertThat(api.delete(CLUSTERS + "pool").status()).isEqualTo(204);
    }

    @Test
    void whatAForcedDeletionLeavesIsListedAndRemovedOnCommand() throws Exception {
        registerCloud("doomed");
        api.apply(vms("orphan", 1, "", "")).ok();
        awaitRunning("orphan", 1);
        assertThat(api.get("leftovers").ok().path("items")).isEmpty();
        api.delete(CLUSTERS + "doomed?force=true");
        api.delete(WORKLOADS + "orphan");

        assertThat(api.get("leftovers").ok().path("items").findValuesAsText("id"))
                .containsExactly(machines().get(0).id());
        assertThat(api.post("leftovers/remove", "{\"all\": true}")
                        .ok()
                        .at("/items/0/removed")
                        .asBoolean())
                .isTrue();
        await(this::assertNothingIsLeft);
    }

    @Test
    void aWrongImageIsFoundBeforeAnythingIsMade() throws Exception {
        api.apply(provision("wrong", 1, "no-such-image")).ok();
        await(() -> assertThat(
                        cluster("wrong").at("/status/provision/failure/message").asText())
                .contains("no-such-image"));
        assertThat(cluster("wrong").at("/status/provision/failure/step").asText())
                .isEqualTo("Checking");
        assertNothingIsLeft();
        assertThat(api.delete(CLUSTERS + "wrong").status()).isEqualTo(204);
    }

    @Test
    void aClusterIsBuiltScaledMendedAndDeletedThoughMusterIsKilled() throws Exception {
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        assertThat(api.apply(provision("built", port, image())).ok().toString()).contains("An odd number is better");
        await(() -> assertThat(machines()).isNotEmpty());
        server.kill();
        server.restart();
        awaitStep("WaitingForApi", 5);
        assertThat(addresses()).hasSize(hasPublicAddresses() ? 2 : 0);
        assertThat(cluster("built").at("/status/provision/nodes").findValues("publicIp"))
                .hasSize(hasPublicAddresses() ? 2 : 0);

        try (var master = BootedMaster.from(
                userData(machine("built-master-1")), port, Files.createDirectory(folder.resolve("master")))) {
            for (int worker = 1; worker <= 3; worker++) master.register("built-worker-" + worker);
            awaitStep("Done", 5);
            assertThat(cluster("built").at("/status/phase").asText()).isEqualTo("Ready");
            String token =
                    api.get(CLUSTERS + "built/kubeconfig").body().replaceAll("(?s).*token: \"?([^\\s\"]+).*", "$1");
            assertThat(userData(machine("built-master-1"))).contains(token);
            assertThat(api.list("clusters") + " " + api.list("providerconfigs") + api.events() + server.output())
                    .doesNotContain(token);

            api.patch(CLUSTERS + "built", "{\"spec\": {\"provision\": {\"workers\": 4}}}")
                    .ok();
            awaitStep("Done", 6);
            api.patch(CLUSTERS + "built", "{\"spec\": {\"provision\": {\"workers\": 2}}}")
                    .ok();
            awaitStep("Done", 4);
            assertThat(master.nodes()).contains("built-worker-2").doesNotContain("built-worker-3");

            Seen lost = machine("built-worker-1");
            destroy(lost);
            await(() -> assertThat(machine("built-worker-1").id()).isNotEqualTo(lost.id()));
            awaitStep("Done", 4);
        }

        assertThat(api.delete(CLUSTERS + "built").status()).isEqualTo(202);
        server.kill();
        server.restart();
        awaitGone(CLUSTERS + "built");
        assertNothingIsLeft();
        assertThat(api.list("providerconfigs")).hasSize(1);
    }

    protected void registerCloud(String name) {
        api.apply(
                        "{apiVersion: muster/v1, kind: Cluster, metadata: {name: %s}, spec: {provider: %s, providerConfig: cloud, cloud: {%s}}}"
                                .formatted(name, provider(), cloudFields()))
                .ok();
        await(() -> assertThat(cluster(name).at("/status/phase").asText())
                .as(cluster(name).at("/status/reason").asText())
                .isEqualTo("Ready"));
    }

    protected String vms(String name, int replicas, String vm, String run) {
        return "{apiVersion: muster/v1, kind: Workload, metadata: {name: %s}, spec: {replicas: %d, resources: {flavors: [%s]}, run: {vm: {image: \"%s\", %s}, %s}}}"
                .formatted(name, replicas, flavor(), image(), vm, run);
    }

    protected JsonNode cluster(String name) {
        return api.get(CLUSTERS + name).ok();
    }

    protected void awaitGone(String path) {
        await(() -> assertThat(api.get(path).status()).as(api.get(path).body()).isEqualTo(404));
    }

    protected void assertNothingIsLeft() throws Exception {
        assertThat(machines()).isEmpty();
        assertThat(addresses()).isEmpty();
    }

    protected static void await(Eventually.Check check) {
        Eventually.slowly(PATIENCE, check);
    }

    private String provision(String name, int port, String template) {
        return """
        {apiVersion: muster/v1, kind: Cluster, metadata: {name: %s}, spec: {provider: kubernetes, provision: {providerConfig: cloud,
         masters: 2, workers: 3, masterFlavor: %s, template: "%s", sshUser: cloud, endpoint: "127.0.0.1:%d", %s}}}""".formatted(name, flavor(), template, port, cloudFields());
    }

    private void awaitRunning(String workload, int count) throws Exception {
        await(() -> {
            List<JsonNode> instances = api.list("instances?workload=" + workload);
            assertThat(instances)
                    .hasSize(count)
                    .allSatisfy(
                            instance -> assertThat(instance.at("/status/phase").asText())
                                    .as(instance.toString())
                                    .isEqualTo("Running"));
        });
        assertThat(machines()).hasSize(count);
    }

    private void awaitStep(String step, int nodes) throws Exception {
        await(() -> {
            JsonNode status = cluster("built").get("status");
            assertThat(status.at("/provision/step").asText())
                    .as(status.path("reason").asText())
                    .isEqualTo(step);
            assertThat(status.at("/provision/nodes")).hasSize(nodes);
        });
        assertThat(machines()).hasSize(nodes);
    }

    private Seen machine(String node) throws Exception {
        return machines().stream()
                .filter(machine -> machine.name().startsWith(node + "-"))
                .findFirst()
                .orElseThrow();
    }
}
