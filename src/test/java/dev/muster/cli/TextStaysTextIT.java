package dev.muster.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.proto.reports.ClusterStateReport;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import dev.muster.testing.TestDatabase;
import io.vertx.core.json.Json;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One text with the syntax of everything goes through the real server, and is syntax nowhere. */
@Tag("backends")
class TextStaysTextIT {
    private static final String TEXT =
            "'); drop table events; --\r\nForged: yes\r\n\r\ndata: x\n\u001b[2J\u009b2J\u202e%s%n{}\\";

    @Test
    void inSqlHeadersLogsAndTerminals(@TempDir Path data) throws IOException {
        try (var server = MusterProcess.start(
                Map.of("MUSTER_LOG", "DEBUG", "MUSTER_DATABASE_URL", TestDatabase.url(TestDatabase.create())),
                "serve",
                "--data",
                data.toString(),
                "--http",
                "127.0.0.1:0",
                "--grpc",
                "127.0.0.1:0")) {
            Api api = server.api();
            String cluster = "namespaces/default/clusters/far";
            api.put(
                            cluster,
                            "{\"metadata\": {\"annotations\": {\"note\": %1$s}}, \"spec\": {\"provider\": \"external\", \"description\": %1$s, \"capacity\": {\"cpu\": 1}}}"
                                    .formatted(Json.encode(TEXT)))
                    .ok();
            assertThat(api.get(cluster).ok().at("/spec/description").asText()).isEqualTo(TEXT);

            Api.Answer warned = api.put(
                    "namespaces/default/providerconfigs/made",
                    "{\"uuid\": \"made\", %s: 1, \"config\": {\"ip\": \"127.0.0.1\", \"username\": \"u\", \"password\": \"p\"}}"
                            .formatted(Json.encode("\u001b[2J\u202e\"" + TEXT)));
            warned.ok();
            assertThat(warned.headers().firstValue("Warning").orElseThrow()).matches("299 - \"[ !#-~]+\"");
            assertThat(warned.headers().map()).doesNotContainKey("forged");

            var doors = new Doors(server);
            var report = ClusterStateReport.newBuilder()
                    .setNamespace("default")
                    .setName("far")
                    .setHealth(ClusterStateReport.State.STATE_DOWN)
                    .setReason(TEXT);
            assertThat(doors.grpc(server.token(), "muster.v1.Reports/ReportCluster", report.build()))
                    .contains("grpc-status=0");
            assertThat(doors.grpc(
                            server.token(),
                            "muster.v1.Reports/ReportCluster",
                            report.setName(TEXT).build()))
                    .contains("grpc-status=3")
                    .matches("[ -~\n]+")
                    .doesNotContain("\nForged");

            String encoded = URLEncoder.encode(TEXT, UTF_8).replace("+", "%20");
            for (String path : List.of(
                    "clusters?selector=",
                    "clusters?cursor=",
                    "events?name=",
                    "namespaces/default/clusters/",
                    "audit?cursor="))
                assertThat(api.get(path + encoded).status()).as(path).isEqualTo(400);
            for (String filter : List.of("actor", "address", "operation"))
                assertThat(api.list("audit?" + filter + "=" + encoded)).isEmpty();

            var shown = new ArrayList<>(List.of(
                    api.get("events/stream?after=0&limit=" + api.events().size())
                            .body()
                            .replaceAll("[^\\x00-\\x7f]", "")));
            var cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
            for (String line : List.of(
                    "get clusters -o wide",
                    "get clusters -o json",
                    "get clusters -o yaml",
                    "describe cluster far",
                    "get events",
                    "audit")) shown.add(cli.run(line).ok());
            shown.add(cli.run("get cluster", TEXT).err());
            shown.add(server.output());
            assertThat(shown.toString()).contains("drop table events");
            assertThat(shown)
                    .allSatisfy(text -> assertThat(text)
                            .doesNotContain("\r", "\u001b", "\u009b", "\u202e", "\nForged", "\ndata: x"));
        }
    }
}
