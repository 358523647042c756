package dev.muster.server;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.cli.Main;
import dev.muster.cli.Shell;
import dev.muster.cli.terminal.Terminal;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoIT {
    @Test
    void theDemoRunsAFleetWhoseAdviceWorksAndWhoseChangesAreKept(@TempDir Path temporary) {
        Path data = temporary.resolve("my demo");
        try (var demo = MusterProcess.serve(data, List.of("--demo", "--set", "collector.interval=200ms"))) {
            Api api = demo.api();
            eventually(() -> assertThat(api.get("summary").ok().get("clusters")).hasToString("{\"Ready\":7}"));
            eventually(
                    () -> assertThat(api.get("summary").ok().get("instances")).hasToString("{\"Running\":11}"));
            ProcessHandle hello = eventuallyGet(() -> hello(api));

            demo.awaitLine("Ctrl-C");
            followAdvice(demo, data);
            api.delete("namespaces/default/workloads/cache");
            assertASecondServerIsRefused(data);

            assertThat(demo.stop()).isZero();
            eventually(() -> assertThat(hello.info().command()).isEmpty());
            assertThat(data.resolve("postgres/data/postmaster.pid")).doesNotExist();
            assertThat(demo.output()).doesNotContain("ERROR", "Exception");

            demo.restart();
            assertThat(eventuallyGet(() -> hello(api))).isNotEqualTo(hello);
            eventually(() -> assertThat(api.list("workloads"))
                    .map(workload -> workload.at("/metadata/name").asText() + " " + workload.at("/status/ready"))
                    .containsExactly("hello 1", "web 12"));
        }
    }

    private static void followAdvice(MusterProcess demo, Path data) {
        List<String> commands = demo.output()
                .lines()
                .filter(line -> line.startsWith("  java -jar "))
                .map(line -> line.replaceFirst(".*muster\\.jar'? ", ""))
                .toList();
        assertThat(commands).anyMatch(command -> command.endsWith("state=down"));
        for (String command : commands) {
            var output = new ByteArrayOutputStream();
            var shell = new Shell(
                    InputStream.nullInputStream(),
                    new Terminal(output, output, false),
                    Map.of("MUSTER_DATA", data.toString()));
            String[] words = command.split(" ", -1);
            assertThat(Main.run(shell, words))
                    .as(() -> command + "\n" + output.toString(StandardCharsets.UTF_8))
                    .isZero();
            if (command.endsWith("state=down")) {
                eventually(() -> assertThat(demo.api().list("instances?workload=web&phase=Running"))
                        .hasSize(12)
                        .noneMatch(instance ->
                                instance.at("/spec/cluster").asText().equals(words[2])));
            }
        }
    }

    private static void assertASecondServerIsRefused(Path data) {
        try (var second = MusterProcess.start(
                "serve", "--data", data.toString(), "--http", "127.0.0.1:0", "--grpc", "127.0.0.1:0")) {
            assertThat(second.awaitExit()).isEqualTo(1);
            assertThat(second.output()).contains("Another Muster server is using the data directory");
        }
    }

    /** The process that answers at the endpoint of the real instance. */
    private static ProcessHandle hello(Api api) {
        JsonNode endpoint = api.list("instances?workload=hello").get(0).at("/status/endpoints/0");
        assertThat(endpoint.get("host").asText()).isEqualTo("127.0.0.1");
        String greeting = new Api("http://127.0.0.1:" + endpoint.get("port"), "none")
                .get("/")
                .body();
        assertThat(greeting).startsWith("Hello from process ");
        return ProcessHandle.of(Long.parseLong(greeting.replaceAll("\\D", ""))).orElseThrow();
    }
}
