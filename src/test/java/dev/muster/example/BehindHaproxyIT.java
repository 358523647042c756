package dev.muster.example;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class BehindHaproxyIT {
    private final List<Process> processes = new ArrayList<>();
    private final Queue<String> failures = new ConcurrentLinkedQueue<>();
    private final Set<String> answers = ConcurrentHashMap.newKeySet();
    private volatile boolean over;

    @AfterEach
    void end() {
        over = true;
        processes.forEach(Process::destroyForcibly);
    }

    @Test
    void noRequestIsLostInARolloutOrADrain(@TempDir Path data) throws Exception {
        try (var stage = new Stage(data, "behind-haproxy")) {
            stage.open("clusters.yaml", "east", "west");
            String workload = stage.text("api.yaml");
            stage.apply(workload);
            stage.awaitPhase("api", "Ready");
            String front = startHaproxy(stage, data);
            var client = new Api(front, "change-me");
            eventually(() -> assertThat(client.get("/").body()).startsWith("hello from"));
            assertThat(new Api(front, "guess").get("/").status()).isEqualTo(401);

            List<Thread> load = Stream.generate(() -> new Thread(() -> ask(client)))
                    .limit(3)
                    .toList();
            load.forEach(Thread::start);
            stage.apply(workload.replace("hello", "howdy"));
            awaitRest(stage);
            stage.api.post(Stage.HOME + "clusters/east/drain", "{}").ok();
            eventually(() -> assertThat(stage.instances("api"))
                    .allMatch(instance -> instance.at("/spec/cluster").asText().equals("west")));
            awaitRest(stage);
            over = true;
            for (Thread thread : load) thread.join();

            assertThat(failures).isEmpty();
            assertThat(answers)
                    .contains("howdy from east", "howdy from west")
                    .anyMatch(answer -> answer.startsWith("hello"));

            stage.api
                    .patch(Stage.HOME + "secrets/api", "{\"spec\": {\"data\": {\"password\": \"rotated\"}}}")
                    .ok();
            awaitRest(stage);
            assertThat(client.get("/").status()).isEqualTo(401);
            assertThat(new Api(front, "rotated").get("/").body()).isEqualTo("howdy from west");
        }
    }

    private void ask(Api client) {
        while (!over) {
            try {
                Api.Answer answer = client.get("/");
                if (answer.status() == 200) answers.add(answer.body());
                else failures.add(answer.status() + " " + answer.body());
            } catch (UncheckedIOException lost) {
                failures.add(lost.toString());
            }
        }
    }

    /** Until the old instances are gone, too. */
    private static void awaitRest(Stage stage) {
        stage.awaitPhase("api", "Ready");
        eventually(() -> assertThat(stage.instances("api")).hasSize(2));
    }

    /** As the examples' README says. Gives its URL. */
    private String startHaproxy(Stage stage, Path data) throws IOException {
        int port;
        try (var free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Path socket = data.resolve("haproxy.sock");
        var haproxy = new ProcessBuilder(
                        "haproxy", "-db", "-f", stage.file("haproxy.cfg").toString())
                .redirectErrorStream(true)
                .redirectOutput(data.resolve("haproxy.log").toFile());
        var watch = new ProcessBuilder(
                        MusterProcess.command(null, List.of("endpoints", "api", "--watch", "-o", "json")))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        var feed = new ProcessBuilder(stage.file("feed.py").toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        for (ProcessBuilder each : List.of(haproxy, watch, feed))
            each.environment()
                    .putAll(Map.of(
                            "API_SOCKET",
                            socket.toString(),
                            "API_LISTEN",
                            "127.0.0.1:" + port,
                            "MUSTER_SERVER",
                            stage.server.url(),
                            "MUSTER_TOKEN",
                            stage.server.token()));
        processes.add(haproxy.start());
        eventually(() -> assertThat(socket)
                .as(Files.readString(data.resolve("haproxy.log")))
                .exists());
        processes.addAll(ProcessBuilder.startPipeline(List.of(watch, feed)));
        return "http://127.0.0.1:" + port;
    }
}
