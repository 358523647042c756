package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.proto.reports.ClusterStateReport;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class AuditIT {
    private static final String REPORT = "muster.v1.Reports/ReportCluster";
    private static final String WORKLOAD =
            "{apiVersion: muster/v1, kind: Workload, metadata: {name: %s, namespace: %s}, spec: {replicas: %d, run: {container: {image: a}}}}";

    private static MusterProcess server;
    private static Api api;
    private static Cli cli;
    private static Doors doors;

    @BeforeAll
    static void start(@TempDir Path data) {
        server =
                MusterProcess.serve(data, "database.url=" + TestDatabase.url(TestDatabase.create()), Doors.WITH_BRIDGE);
        api = server.api();
        cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
        doors = new Doors(server);
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void restRecordsEachChangeOnceAndWhatItRefuses() {
        String web = "namespaces/shop/workloads/web";
        String documents = WORKLOAD.formatted("web", "shop", 0) + "\n---\n" + WORKLOAD.formatted("big", "shop", 1);
        assertThat(api.apply(documents).status()).isEqualTo(409);
        api.apply(WORKLOAD.formatted("web", "shop", 0)).ok();
        for (int i = 0; i < 2; i++)
            api.send(
                            "PATCH",
                            web,
                            "{\"metadata\": {\"labels\": {\"a\": \"b\"}}}",
                            "Content-Type",
                            "application/merge-patch+json",
                            "Idempotency-Key",
                            "k")
                    .ok();
        api.delete(web + "?dryRun");
        api.put(web, "{");
        api.get("namespaces/shop/workloads/absent");
        new Api(server.url(), "wrong").get(web);
        api.delete(web);

        assertThat(trail("namespace=shop&name=web"))
                .containsExactly(
                        "admin rest deleteWorkload Workload Deleted",
                        "rest getWorkload Workload Refused Unauthenticated",
                        "admin rest putWorkload Workload Refused Invalid",
                        "admin rest patchWorkload Workload Changed",
                        "admin rest apply Workload Created");
        assertThat(trail("namespace=shop&name=big")).containsExactly("admin rest apply Workload Refused NoRoom");
        assertThat(trail("name=absent")).isEmpty();
        assertThat(cli.run("audit workload web -n shop --since 1h --outcome refused --limit 1")
                        .ok())
                .containsPattern("Z +127.0.0.1 +rest +getWorkload +workload/web .shop. +Refused: Unauthenticated\n");
    }

    @Test
    void theBridgeAndGrpcAreRecordedToo() throws IOException {
        String cluster =
                "{apiVersion: muster/v1, kind: Cluster, metadata: {name: far}, spec: {provider: external, capacity: {cpu: 1}}}";
        doors.bridge(server.token(), "createCluster", cluster, "namespace", "edge");
        doors.bridge(server.token(), "deleteCluster", null, "namespace", "edge", "name", "absent-too");
        doors.bridge("wrong", "getCluster", null, "namespace", "edge", "name", "far");
        var report = ClusterStateReport.newBuilder()
                .setNamespace("edge")
                .setName("far")
                .setHealth(ClusterStateReport.State.STATE_DOWN);
        doors.grpc(server.token(), REPORT, report.build());
        doors.grpc(server.token(), REPORT, report.setName("near").build());
        doors.grpc("wrong", REPORT, report.build());

        assertThat(trail("namespace=edge"))
                .containsExactly(
                        "admin grpc " + REPORT + " Cluster Refused NotFound",
                        "admin grpc " + REPORT + " Cluster Changed",
                        "bridge getCluster Cluster Refused Unauthenticated",
                        "admin bridge deleteCluster Cluster Refused NotFound",
                        "admin bridge createCluster Cluster Created");
        assertThat(trail("way=grpc")).contains("grpc " + REPORT + " Refused Unauthenticated");
    }

    @Test
    void aClientsOwnTextIsNeverRecorded() throws IOException {
        doors.bridge("wrong", "own-text", null, "name", "own-text");
        doors.bridge("wrong", "getCluster", null, "name", "own-text\n\u001b[2J");
        doors.grpc("wrong", "own-text/own-text", ClusterStateReport.getDefaultInstance());
        new Api(server.url(), "wrong").delete("namespaces/own-text%0A/clusters/own-text%00");

        assertThat(trail(""))
                .contains(
                        "bridge Refused Unauthenticated",
                        "grpc Refused Unauthenticated",
                        "rest deleteCluster Cluster Refused Unauthenticated");
        assertThat(api.list("audit").toString()).doesNotContain("own-text");
    }

    @Test
    void anAdministratorOfOneNamespaceReadsOnlyThatAndOthersNothing() throws IOException {
        String keeper = cli.run("token create keeper --role admin -n lab").ok().strip();
        String worker =
                cli.run("token create worker --role operator -n lab").ok().strip();
        var asKeeper = new Api(server.url(), keeper);
        var asWorker = new Api(server.url(), worker);
        asWorker.apply(WORKLOAD.formatted("own", "lab", 0)).ok();
        asWorker.delete("namespaces/lab/clusters/own");
        asWorker.get("namespaces/foreign/workloads/theirs");
        doors.bridge(worker, "getWorkload", null, "namespace", "foreign", "name", "theirs");
        doors.grpc(
                keeper,
                REPORT,
                ClusterStateReport.newBuilder()
                        .setNamespace("foreign")
                        .setName("theirs")
                        .setHealth(ClusterStateReport.State.STATE_DOWN)
                        .build());

        assertThat(asWorker.get("audit").status()).isEqualTo(403);
        assertThat(asKeeper.send("POST", "encryption-key/rotate", null).status())
                .isEqualTo(403);
        assertThat(asKeeper.list("audit"))
                .map(record -> record.get("operation").asText())
                .containsExactly("deleteCluster", "apply");
        assertThat(asKeeper.get("audit?namespace=foreign").body()).doesNotContain("theirs");
        assertThat(trail("namespace=foreign&name=theirs"))
                .containsExactly(
                        "keeper grpc " + REPORT + " Cluster Refused Forbidden",
                        "worker bridge getWorkload Workload Refused Forbidden",
                        "worker rest getWorkload Workload Refused Forbidden");
        assertThat(trail("kind=Token&name=worker")).containsExactly("admin rest createToken Token Created");
        assertThat(api.list("audit").toString()).doesNotContain(keeper, worker);
    }

    @Test
    void aBackupIsRecorded(@TempDir Path folder) {
        cli.run("backup", folder.resolve("backup").toString()).ok();
        assertThat(trail("outcome=read")).containsExactly("admin rest getBackup Read");
    }

    @Test
    void aFloodIsCountedInFewRecords(@TempDir Path data) {
        try (var own = MusterProcess.serve(data, "database.url=" + TestDatabase.url(TestDatabase.create()))) {
            var stranger = new Api(own.url(), "wrong");
            for (int i = 0; i < 500; i++) stranger.delete("namespaces/default/clusters/c" + i);

            List<JsonNode> records = own.api().list("audit");
            assertThat(records).hasSizeLessThan(130);
            assertThat(records.stream()
                            .mapToLong(record -> record.get("count").asLong())
                            .sum())
                    .isEqualTo(500);
        }
    }

    @Test
    void badParametersAreNamed() {
        for (String query : List.of("since=yesterday", "cursor=1", "outcome=lost", "limit=0"))
            assertThat(api.get("audit?" + query).json().at("/errors/0/path").asText())
                    .isEqualTo(query.split("=", 2)[0]);
        assertThat(trail("since=%2B999999999-01-01T00:00:00Z")).isEmpty();
        assertThat(trail("until=2000-01-01T00:00:00Z")).isEmpty();
    }

    private static List<String> trail(String query) {
        List<JsonNode> records = api.list("audit?limit=2&" + query);
        assertThat(records).allMatch(record -> record.get("address").asText().equals("127.0.0.1"));
        return records.stream()
                .map(record -> Stream.of("actor", "way", "operation", "kind", "outcome", "code")
                        .filter(record::has)
                        .map(field -> record.get(field).asText())
                        .collect(Collectors.joining(" ")))
                .toList();
    }
}
