package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Simulated fleets, and what is done to single instances on them. */
@Tag("backends")
class RehearsalIT {
    private static final String PRODUCTION = """
            {apiVersion: muster/v1, kind: ProviderConfig, metadata: {name: prod}, spec: {kubernetes: {token: unused}}}
            ---
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: prod},
             spec: {provider: kubernetes, address: "https://prod.invalid", providerConfig: prod, kubernetes: {namespace: apps}}}
            ---
            {apiVersion: muster/v1, kind: Workload, metadata: {name: web}, spec: {run: {container: {image: web}}, resources: {cpu: 1, memory: 1Gi}}}
            """;

    @Test
    void aProductionFleetRunsOnSimulatedClusters(@TempDir Path data) {
        try (var server = MusterProcess.serve(data, "providers.map.kubernetes=fake")) {
            var cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
            cli.feed(PRODUCTION, "apply -f - --wait").ok();
            assertThat(cli.run("get clusters").ok()).containsPattern("prod +Ready +fake");
            assertThat(cli.run("get providerconfigs").ok()).contains("kubernetes.token");
            assertThat(cli.run("top web").ok()).containsPattern("web-0-\\w+ +prod +\\d+m +1 +[\\d.]+Mi +1Gi");

            String name =
                    server.api().list("instances").get(0).at("/metadata/name").asText();
            cli.run("stop", name).ok();
            cli.run("wait instance --for phase=Stopped", name).ok();
            assertThat(cli.run("logs web").failedWith(1)).contains(name + " is Stopped, and has no logs.");
            cli.run("start", name).ok();
            cli.run("wait instance", name).ok();
            assertThat(cli.run("restart", name).ok()).contains("restarting");

            cli.run("fake --clusters 40 --nodes 2").ok();
            cli.run("wait clusters --all").ok();
            assertThat(server.api().list("clusters?selector=muster/fake"))
                    .hasSize(40)
                    .allSatisfy(cluster ->
                            assertThat(cluster.at("/status/room/nodes")).hasSize(2));
            String again = cli.run("fake --clusters 40 --nodes 2 --print").ok();
            assertThat(cli.feed(again, "apply -f -").err()).contains("40 unchanged");
        }
    }

    @Test
    void aSimulatedJobIsWaitedForAndKeepsItsLogs(@TempDir Path data) {
        try (var server = MusterProcess.serve(data, "providers.fake.enabled=true", "collector.interval=200ms")) {
            var cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
            String files = cli.run("fake --clusters 1 --print").ok() + """
                    ---
                    {apiVersion: muster/v1, kind: Workload, metadata: {name: job}, spec: {replicas: 2, run: {container: {image: job}, restart: never}}}
                    """;

            assertThat(cli.feed(files, "apply -f - --wait").err()).contains("ready or have succeeded");

            assertThat(server.api().list("instances?phase=Succeeded")).hasSize(2);
            assertThat(cli.run("logs job").ok()).contains("[job-0-", "[job-1-");
        }
    }

    @Test
    void afterARestoreFromABackupLaterInstancesAreStrays(@TempDir Path temporary) throws Exception {
        Path data = temporary.resolve("data");
        try (var simulator = MusterProcess.start("simulator", "--listen", "127.0.0.1:0");
                var server = MusterProcess.serve(
                        data,
                        "providers.fake.enabled=true",
                        "collector.interval=200ms",
                        "providers.fake.simulator=" + simulator.awaitLine("listening at "))) {
            var cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
            cli.run("fake --clusters 1").ok();
            cli.run("wait clusters --all").ok();
            server.stop();
            Path backup = temporary.resolve("backup");
            assertThat(new ProcessBuilder("cp", "-a", data.toString(), backup.toString())
                            .start()
                            .waitFor())
                    .isZero();
            server.restart();
            server.restart();
            cli.feed(PRODUCTION.substring(PRODUCTION.lastIndexOf("---")), "apply -f - --wait")
                    .ok();
            server.stop();
            Files.move(data, temporary.resolve("lost"));
            Files.move(backup, data);
            server.restart();

            eventually(() -> assertThat(cli.run("strays").ok())
                    .containsPattern("fake-ams-1 +default +web-0-\\w+ +node-1 +Running"));
            var observer = new Api("http://" + simulator.awaitLine("listening at "), "");
            assertThat(observer.get("/instances").ok().findValuesAsText("phase"))
                    .containsExactly("Running");
            cli.run("strays fake-ams-1 --remove").ok();
            eventually(() -> assertThat(cli.run("strays").err()).contains("no strays"));
            assertThat(observer.get("/instances").ok().findValuesAsText("phase"))
                    .containsExactly("Stopped");
        }
    }
}
