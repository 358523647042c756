package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class BackupIT {
    private static final String FAKES = "providers.fake.enabled=true";
    private static final String FLEET = """
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: east}, spec: {provider: fake, capacity: {cpu: 8}}}
            ---
            {apiVersion: muster/v1, kind: Secret, metadata: {name: db}, spec: {data: {password: hunter2}}}
            ---
            {apiVersion: muster/v1, kind: Workload, metadata: {name: web}, spec: {replicas: 2, run: {container: {image: web}}}}
            """;

    private final Cli cli = new Cli(Map.of());

    @Test
    void aFleetGoesFromTheEmbeddedDatabaseToAnOutsideOneAndBack(@TempDir Path folder) {
        Path first = folder.resolve("first");
        Path second = folder.resolve("second");
        String file = folder.resolve("fleet.backup").toString();
        String outside = "database.url=" + TestDatabase.url(TestDatabase.create());
        List<String> uids;
        long seen;
        try (var server = MusterProcess.serve(first, FAKES)) {
            Api api = server.api();
            api.apply(FLEET).ok();
            cli.run("wait workload web --data", first.toString()).ok();
            uids = uids(api);
            cli.run("backup", file, "--data", first.toString()).ok();
            api.delete("namespaces/default/workloads/web");
            seen = api.get("events").ok().get("revision").asLong();
            assertThat(cli.run("restore --replace", file, "--data", first.toString())
                            .failedWith(1))
                    .contains("server is using the data directory");
        }

        cli.run("restore", file, "--data", second.toString(), "--set", outside, "--key", first + "/encryption.key")
                .ok();
        try (var server = MusterProcess.serve(second, FAKES, outside)) {
            Api api = server.api();
            assertThat(uids(api)).isEqualTo(uids);
            api.post("namespaces/default/workloads/web/scale", "{\"replicas\": 6}")
                    .ok();
            eventually(() -> assertThat(ready(api)).isEqualTo(6));
            assertThat(api.get("events?after=" + seen).status()).isEqualTo(410);
            assertThat(api.get("events/stream?after=" + seen).status()).isEqualTo(410);
            assertThat(cli.run("get events --data", second.toString()).ok()).contains("ClusterRegistered");

            cli.run("backup", file, "--server", server.url(), "--token", server.token())
                    .ok();
            assertThat(cli.run("restore --replace", file, "--data", second.toString(), "--set", outside)
                            .failedWith(1))
                    .contains("is using the database");
        }

        assertThat(cli.run("restore", file, "--data", first.toString()).failedWith(1))
                .contains("not empty");
        cli.run("restore --replace", file, "--data", first.toString()).ok();
        try (var server = MusterProcess.serve(first, FAKES)) {
            assertThat(uids(server.api())).isEqualTo(uids);
            eventually(() -> assertThat(ready(server.api())).isEqualTo(6));
        }
    }

    @Test
    void aRestoreThatIsStoppedLeavesNoDatabaseRunningAndCanBeRepeated(@TempDir Path folder) throws Exception {
        Path file = folder.resolve("fleet.backup");
        try (InputStream sample = getClass().getResourceAsStream("/backups/format-1-schema-1.backup")) {
            Files.copy(sample, file);
        }
        String data = folder.resolve("data").toString();
        Path pidFile = Path.of(data, "postgres/data/postmaster.pid");
        try (var restore = MusterProcess.start("restore", file.toString(), "--without-key", "--data", data)) {
            eventually(() -> assertThat(pidFile).exists());
            restore.stop();
            assertThat(pidFile).doesNotExist();
        }
        cli.run("restore --without-key --replace", file.toString(), "--data", data)
                .ok();
    }

    private static List<String> uids(Api api) {
        return List.of("clusters", "secrets", "workloads").stream()
                .flatMap(kind -> api.list(kind).stream())
                .map(resource -> resource.at("/metadata/uid").asText())
                .toList();
    }

    private static long ready(Api api) {
        return api.list("instances").stream()
                .map(instance -> instance.at("/status/ready"))
                .filter(JsonNode::asBoolean)
                .count();
    }
}
