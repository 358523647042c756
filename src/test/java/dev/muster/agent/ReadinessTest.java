package dev.muster.agent;

import static dev.muster.agent.Duties.shell;
import static dev.muster.agent.Duties.with;
import static dev.muster.agent.Processes.SLEEPER;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Readiness;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks against real sockets and commands. */
class ReadinessTest {
    private static final Duration QUICK = Duration.ofMillis(50);
    private static final Duration PATIENT = Duration.ofSeconds(30);
    private static final List<Run.Port> HTTP = List.of(new Run.Port("http", null));

    @TempDir
    Path data;

    @AutoClose
    private HostBench bench;

    @BeforeEach
    void open() {
        bench = new HostBench(data);
    }

    @Test
    void httpReadinessFollowsTheStatus() {
        var status = new AtomicInteger(503);
        HttpServer server = await(bench.vertx()
                .createHttpServer()
                .requestHandler(request -> request.response()
                        .setStatusCode(request.uri().equals("/up?a=1") ? status.get() : 404)
                        .end())
                .listen(0, "127.0.0.1"));
        var check =
                new Readiness(new Readiness.Http("" + server.actualPort(), "/up?a=1"), null, List.of(), QUICK, PATIENT);
        bench.start("a", with(shell(SLEEPER), List.of(), List.of(), check));

        Sighting failing = bench.seen("a", one -> one.message().contains("answered 503"));
        assertThat(failing.phase()).isEqualTo(InstancePhase.RUNNING);
        assertThat(failing.ready()).isFalse();

        status.set(204);
        assertThat(bench.seen("a", Sighting::ready).message()).isEmpty();
        status.set(500);
        assertThat(bench.seen("a", one -> !one.ready()).restarts()).isZero();
    }

    @Test
    void aServerThatNeverAnswersHoldsUpNoLaterCheck() {
        var requests = new AtomicInteger();
        HttpServer server = await(bench.vertx()
                .createHttpServer()
                .requestHandler(request -> requests.incrementAndGet())
                .listen(0, "127.0.0.1"));
        var check = new Readiness(
                new Readiness.Http("" + server.actualPort(), "/"), null, List.of(), QUICK, Duration.ofMillis(100));
        bench.start("a", with(shell(SLEEPER), List.of(), List.of(), check));

        bench.seen("a", one -> one.message().contains("gave no HTTP answer within 100ms"));
        eventually(() -> assertThat(requests).hasValueGreaterThan(1));
    }

    @Test
    void tcpReadinessWaitsForTheNamedPort() throws IOException {
        bench.start(
                "a",
                with(
                        shell(SLEEPER),
                        List.of(),
                        HTTP,
                        new Readiness(null, new Readiness.Tcp("http"), List.of(), QUICK, PATIENT)));
        int port = bench.seen("a", one -> one.message().contains("nothing accepts connections"))
                .endpoints()
                .get(0)
                .port();

        try (var listener = new ServerSocket(port, 50, InetAddress.getLoopbackAddress())) {
            assertThat(bench.seen("a", Sighting::ready).endpoints())
                    .containsExactly(new Endpoint("http", "127.0.0.1", listener.getLocalPort()));
        }
    }

    @Test
    void aReadinessCommandRunsBesideTheInstance() throws IOException {
        var check = new Readiness(null, null, List.of("test", "-e", "$(MUSTER_INSTANCE).up"), QUICK, PATIENT);
        bench.start("a", with(shell(SLEEPER), List.of(), List.of(), check));
        bench.seen("a", one -> one.message().equals("Not ready: test exited with code 1."));

        Files.createFile(data.resolve("instances/a/work/a.up"));

        bench.seen("a", Sighting::ready);
    }

    @Test
    void aReadinessCommandThatHangsIsKilled() {
        var check = new Readiness(
                null,
                null,
                List.of("sh", "-c", "echo pid $$$$ >>checks; exec sleep 600"),
                QUICK,
                Duration.ofMillis(200));
        bench.start("a", with(shell(SLEEPER), List.of(), List.of(), check));

        bench.seen("a", one -> one.message().contains("did not end within 200ms"));
        eventually(() -> {
            List<Long> checks = Processes.pidsIn(Files.readString(data.resolve("instances/a/work/checks")));
            assertThat(checks).hasSizeGreaterThan(1);
            assertThat(Processes.isAlive(checks.get(0))).isFalse();
        });
    }
}
