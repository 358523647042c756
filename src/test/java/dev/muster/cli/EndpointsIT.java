package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.client.Document;
import dev.muster.testing.MusterProcess;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class EndpointsIT {
    private static final String HOME = "namespaces/default/";
    private static final String FILES = """
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: site}, spec: {provider: external, capacity: {cpu: 8}}}
            ---
            {apiVersion: muster/v1, kind: Workload, metadata: {name: web}, spec: {replicas: 2,
             run: {container: {image: web}, ports: [{name: http, expose: public}, {name: admin}, {name: probe, expose: none}]}}}
            """;

    @Test
    void theListFollowsReadinessAndAWatchOutlastsARestart(@TempDir Path data) {
        try (var server = MusterProcess.serve(data)) {
            var cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
            cli.feed(FILES, "apply -f -").ok();
            assertThat(cli.run("endpoints web").err()).contains("No endpoint is ready.");
            assertThat(cli.run("endpoints wbe --watch").failedWith(1)).contains("does not exist");
            report(server, 0, true);
            report(server, 1, false);

            assertThat(cli.run("endpoints web").ok())
                    .containsPattern("site +http +\\[::1]:8000 +public")
                    .contains("admin")
                    .doesNotContain("probe", "8001");
            assertThat(cli.run("endpoints web --expose cluster -o json").json().list("items"))
                    .extracting(each -> each.text("name"))
                    .containsExactly("admin");
            assertThat(cli.run("endpoints web --port htp").err()).contains("no port named htp, only http, admin");
            assertThat(cli.run("endpoints web --port http -o prometheus --watch --count 1")
                            .ok())
                    .hasLineCount(1)
                    .startsWith("[{\"targets\":[\"[::1]:8000\"]")
                    .contains("\"__meta_muster_workload\":\"web\"");
            assertThat(server.api().get(HOME + "endpoints?format=prometheus").ok())
                    .hasSize(2);
            assertThat(server.api()
                            .get("namespaces/other/endpoints?format=prometheus")
                            .body())
                    .isEqualTo("[]");

            try (var watch = MusterProcess.start(
                    "endpoints", "web", "--port", "http", "--watch", "-o", "json", "--data", data.toString())) {
                eventually(() -> assertThat(ports(watch)).containsExactly("8000"));
                report(server, 1, true);
                eventually(() -> assertThat(ports(watch)).containsExactly("8000", "8000 8001"));
                server.restart();
                watch.awaitLine("Connected again.");
                report(server, 0, false);
                eventually(() -> assertThat(ports(watch)).containsExactly("8000", "8000 8001", "8001"));
                cli.run("delete workload web --force").ok();
                eventually(() -> assertThat(ports(watch)).containsExactly("8000", "8000 8001", "8001", ""));
            }
        }
    }

    private static List<String> ports(MusterProcess watch) {
        return watch.output()
                .lines()
                .flatMap(line -> Document.parse(line).stream())
                .map(list -> list.list("items").stream()
                        .map(each -> each.text("port"))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static void report(MusterProcess server, int index, boolean ready) {
        String name = server.api()
                .list(HOME + "instances")
                .get(index)
                .at("/metadata/name")
                .asText();
        server.api()
                .post(HOME + "instances/" + name + "/report", """
                {"phase": "Running", "ready": %s, "endpoints": [{"name": "http", "host": "::1", "port": %d},
                 {"name": "admin", "host": "::1", "port": 9000}, {"name": "probe", "host": "::1", "port": 9100}]}""".formatted(ready, 8000 + index))
                .ok();
    }
}
