package dev.muster.server;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent and the simulator outlive the server, so they can tell what it really started. */
@Tag("backends")
class CrashIT {
    private static final String CLUSTERS = """
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: east}, spec: {provider: fake, fake: {nodes: 3}, capacity: {cpu: 900}}}
            ---
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: west}, spec: {provider: fake, capacity: {cpu: 900}}}
            ---
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: host}, spec: {provider: nodes}}
            """;
    private static final String SIMULATED = """
            {"apiVersion": "muster/v1", "kind": "Workload", "metadata": {"name": "%s"},
             "spec": {"replicas": 2, "run": {"container": {"image": "web"}}, "placement": {"where": {"provider": ["fake"]}}}}""";
    /** Each start adds a line to a file: the instance's name and its pid. */
    private static final String REAL = """
            {"apiVersion": "muster/v1", "kind": "Workload", "metadata": {"name": "%s"},
             "spec": {"run": {"process": {"command": ["sh", "-c", "echo $MUSTER_INSTANCE $$$$ >> \\"$0\\"; exec sleep 600", "%s"]}},
                      "placement": {"where": {"cluster": ["host"]}}}}""";

    private static final int WRITERS = 8;

    @TempDir
    Path temporary;

    private final AtomicInteger sent = new AtomicInteger();
    private final Map<String, String> acknowledgedUids = new ConcurrentHashMap<>();

    @Test
    void aRestartHasEveryAcknowledgedWriteAndNoInstanceTwice() {
        try (var simulator = MusterProcess.start("simulator", "--listen", "127.0.0.1:0")) {
            String simulated = simulator.awaitLine("The simulator is listening at ");
            try (var server = MusterProcess.serve(
                            temporary.resolve("server"),
                            "providers.fake.enabled=true",
                            "providers.fake.simulator=" + simulated,
                            "collector.interval=500ms",
                            "collector.misses=100");
                    var agent = server.agent("host", temporary.resolve("agent"), "--name", "one")) {
                Api api = server.api();
                api.apply(CLUSTERS).ok();
                agent.awaitLine("Joined");
                eventually(() -> assertThat(api.list("clusters"))
                        .allMatch(
                                cluster -> cluster.at("/status/phase").asText().equals("Ready")));

                // First the JVM alone, which leaves PostgreSQL behind; then PostgreSQL too, which must replay its log.
                underLoad(api, server::kill);
                server.restart();
                assertConsistent(api, new Api("http://" + simulated, "none"));
                underLoad(api, server::killAll);
                server.restart();
                assertConsistent(api, new Api("http://" + simulated, "none"));
            }
        }
    }

    @AfterEach
    void endTheRealInstances() {
        processes().forEach(process -> process.ifPresent(ProcessHandle::destroyForcibly));
    }

    private void underLoad(Api api, Runnable crash) {
        int enough = acknowledgedUids.size() + 100;
        int started = starts().size();
        List<CompletableFuture<Void>> writers = IntStream.range(0, WRITERS)
                .mapToObj(writer ->
                        CompletableFuture.runAsync(() -> writeUntilTheCrash(api), task -> new Thread(task).start()))
                .toList();
        eventually(() -> assertThat(acknowledgedUids.size()).isGreaterThan(enough));
        eventually(() -> assertThat(starts()).hasSizeGreaterThan(started));
        crash.run();
        writers.forEach(CompletableFuture::join);
    }

    private void writeUntilTheCrash(Api api) {
        while (true) {
            int number = sent.incrementAndGet();
            String name = "w" + number;
            Api.Answer answer;
            try {
                answer = api.post(
                        "namespaces/default/workloads",
                        number % 25 == 0 ? REAL.formatted(name, startsFile()) : SIMULATED.formatted(name));
            } catch (UncheckedIOException crashed) {
                return;
            }
            acknowledgedUids.put(name, answer.ok().at("/metadata/uid").asText());
        }
    }

    private void assertConsistent(Api api, Api simulator) {
        List<JsonNode> workloads = api.list("workloads");
        assertThat(workloads.stream()
                        .collect(Collectors.toMap(
                                CrashIT::name,
                                workload -> workload.at("/metadata/uid").asText())))
                .containsAllEntriesOf(acknowledgedUids);
        int wanted = workloads.stream()
                .mapToInt(workload -> workload.at("/status/wanted").asInt())
                .sum();
        eventually(
                () -> assertThat(api.get("summary").ok().get("instances")).hasToString("{\"Running\":" + wanted + "}"));

        List<JsonNode> instances = api.list("instances");
        assertThat(instances)
                .map(instance -> instance.at("/spec/workload") + "/" + instance.at("/spec/index"))
                .hasSize(wanted)
                .doesNotHaveDuplicates();
        List<JsonNode> traces = simulator.list("/instances");
        assertThat(traces)
                .allMatch(trace -> trace.get("starts").asInt() == 1
                        && trace.get("phase").asText().equals("Running"));
        eventually(() -> assertThat(Stream.concat(
                                traces.stream().map(trace -> trace.get("name").asText()),
                                starts().stream().map(start -> start[0]))
                        .sorted()
                        .toList())
                .isEqualTo(instances.stream().map(CrashIT::name).sorted().toList()));
        assertThat(processes()).isNotEmpty().allMatch(Optional::isPresent);

        List<Long> revisions = api.events().stream()
                .map(event -> event.get("revision").asLong())
                .toList();
        assertThat(revisions)
                .hasSizeGreaterThan(wanted)
                .isEqualTo(LongStream.rangeClosed(1, revisions.size()).boxed().toList());
    }

    private static String name(JsonNode resource) {
        return resource.at("/metadata/name").asText();
    }

    private List<Optional<ProcessHandle>> processes() {
        return starts().stream()
                .map(start -> ProcessHandle.of(Long.parseLong(start[1]))
                        .filter(process ->
                                process.info().commandLine().orElse("").contains("sleep 600")))
                .toList();
    }

    private Path startsFile() {
        return temporary.resolve("starts");
    }

    private List<String[]> starts() {
        try {
            return Files.exists(startsFile())
                    ? Files.readAllLines(startsFile()).stream()
                            .map(line -> line.split(" ", 2))
                            .toList()
                    : List.of();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
