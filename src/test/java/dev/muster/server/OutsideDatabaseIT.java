package dev.muster.server;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.service.store.Database;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import dev.muster.testing.Tunnel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutsideDatabaseIT {
    private static final String FLEET = """
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: east}, spec: {provider: fake, capacity: {cpu: 8}}}
            ---
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: west}, spec: {provider: fake, capacity: {cpu: 8}}}
            ---
            {apiVersion: muster/v1, kind: Workload, metadata: {name: web}, spec: {replicas: 4, run: {container: {image: web}}}}
            """;
    private static final String SCALE = "namespaces/default/workloads/web/scale";

    @Test
    @Tag("backends")
    void whileTheDatabaseIsAwayRequestsAreRefusedAndNothingMoves(@TempDir Path temporary) throws Exception {
        Path fleet = Files.writeString(temporary.resolve("fleet.yaml"), FLEET);
        Path data = temporary.resolve("data");
        EmbeddedDatabase postgres = EmbeddedDatabase.start(temporary.resolve("postgres"));
        try (var tunnel = new Tunnel()) {
            // The tunnel keeps one address for a PostgreSQL that takes a new port at each start.
            Database database = postgres.database();
            tunnel.leadTo(database.address());
            String url = TestDatabase.url(database)
                    .replace(database.address().toString(), tunnel.address().toString());
            try (var server = MusterProcess.serve(
                    data,
                    List.of(
                            "--apply",
                            fleet.toString(),
                            "--set",
                            "database.url=" + url,
                            "--set",
                            "providers.fake.enabled=true",
                            "--set",
                            "collector.interval=100ms",
                            "--set",
                            "collector.timeout=30s",
                            "--set",
                            "failover.after=0s"))) {
                Api api = server.api();
                assertThat(api.list("clusters")).hasSize(2);
                assertThat(data.resolve("postgres")).doesNotExist();
                List<JsonNode> before = eventuallyGet(() -> running(api, 4));
                long revision = api.get("instances").ok().get("revision").asLong();

                postgres.close();
                tunnel.cut();
                eventually(() -> assertThat(api.get("/readyz").status()).isEqualTo(503));
                assertUnavailable(api.post(SCALE, "{\"replicas\": 1}"));
                assertUnavailable(api.get("instances"));
                assertThat(api.get("/healthz").status()).isEqualTo(200);

                postgres = EmbeddedDatabase.start(temporary.resolve("postgres"));
                tunnel.leadTo(postgres.database().address());
                eventually(() -> api.post(SCALE, "{\"replicas\": 5}").ok());
                assertThat(api.get("/readyz").status()).isEqualTo(200);
                assertThat(eventuallyGet(() -> running(api, 5))).containsAll(before);
                assertThat(api.get("events?after=" + revision).ok().findValuesAsText("type"))
                        .doesNotContain("ClusterDetached", "InstanceLost", "InstanceStopping");
                assertThat(server.output()).doesNotContain(database.password());
            }
        } finally {
            postgres.close();
        }
    }

    private static void assertUnavailable(Api.Answer answer) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(503);
        assertThat(answer.headers().firstValue("Retry-After")).isPresent();
    }

    private static List<JsonNode> running(Api api, int count) {
        List<JsonNode> instances = api.list("instances");
        assertThat(instances)
                .hasSize(count)
                .allMatch(instance -> instance.at("/status/ready").asBoolean());
        return instances;
    }
}
