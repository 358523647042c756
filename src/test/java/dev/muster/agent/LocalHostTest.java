package dev.muster.agent;

import static dev.muster.agent.Duties.assignment;
import static dev.muster.agent.Duties.berth;
import static dev.muster.agent.Duties.shell;
import static dev.muster.agent.Duties.with;
import static dev.muster.agent.HostBench.MUSTER;
import static dev.muster.agent.Processes.SLEEPER;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Readiness;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Supervision of real processes. */
class LocalHostTest {
    private static final Vertx VERTX = Vertx.vertx();
    private static final Duration QUICK = Duration.ofMillis(50);
    private static final Duration PATIENT = Duration.ofSeconds(30);
    private static final List<Run.Port> HTTP = List.of(new Run.Port("http", null));

    @TempDir
    Path data;

    private HostBench bench;

    @BeforeEach
    void open() {
        bench = new HostBench(VERTX, data);
    }

    @AfterEach
    void close() {
        bench.close();
    }

    @AfterAll
    static void closeVertx() {
        await(VERTX.close());
    }

    @Test
    void aProcessGetsItsVariablesAndLittleOfTheAgents() {
        var env = List.of(new Run.Variable("MODE", "live"), new Run.Variable("MUSTER_INDEX", "9"));
        bench.start("a", with(shell("env; " + SLEEPER), env, List.of(new Run.Port("admin-ui", null)), null));

        Endpoint endpoint = bench.seen("a", Sighting::ready).endpoints().get(0);
        bench.pids("a", 1);

        assertThat(endpoint.name()).isEqualTo("admin-ui");
        assertThat(bench.logs("a", 100).lines())
                .contains("MODE=live", "HOME=/home/agent", "PORT_ADMIN_UI=" + endpoint.port())
                .contains(
                        "MUSTER_INSTANCE=a",
                        "MUSTER_WORKLOAD=web",
                        "MUSTER_INDEX=3",
                        "MUSTER_CLUSTER=rack",
                        "MUSTER_NODE=node-1")
                .noneMatch(line -> line.contains("secret") || line.startsWith("OTHER="));
    }

    @Test
    void aRepeatedStartMakesNoSecondCopy() {
        bench.start("a", shell(SLEEPER));
        bench.start("a", shell(SLEEPER));
        bench.seen("a", Sighting::ready);

        assertThat(bench.start("a", shell(SLEEPER)).phase()).isEqualTo(InstancePhase.RUNNING);
        assertThat(bench.pids("a", 1)).hasSize(1);
    }

    @Test
    void aCrashIsReportedAndRestartedOnTheSamePort() {
        String script =
                "echo port $(PORT_HTTP); [ -e once ] && { " + SLEEPER + "; }; : >once; echo no database >&2; exit 3";
        bench.start("a", with(shell(script), List.of(), HTTP, null));

        Sighting sighting = bench.seen("a", one -> one.ready() && one.restarts() == 1);
        bench.pids("a", 1);

        assertThat(sighting.crashes()).isEqualTo(1);
        assertThat(sighting.exitCode()).isEqualTo(3);
        assertThat(sighting.message()).isEqualTo("Its process exited with code 3. Its last output: no database");
        assertThat(bench.logs("a", 10).lines().filter(line -> line.startsWith("port ")))
                .hasSize(2)
                .containsOnly("port " + sighting.endpoints().get(0).port());
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void whatACrashLeavesBehindIsEndedBeforeTheRestart() {
        bench.start("a", shell("sleep 600 & echo pid $!; " + SLEEPER));
        List<Long> first = bench.pids("a", 2);

        Processes.kill(first.get(1));
        bench.pids("a", 4);

        assertThat(Processes.isAlive(first.get(0))).isFalse();
        assertThat(bench.list().get(0).message()).startsWith("Its process exited with code 137 (signal 9).");
    }

    @Test
    void aProgramThatCannotBeStartedCrashesWithTheReason() throws IOException {
        Path text = Files.writeString(data.resolve("notes.txt"), "");
        bench.start("path", Run.ofProcess("no-such-program-here"));
        bench.start("file", Run.ofProcess("./server"));
        bench.start("mode", Run.ofProcess(text.toString()));

        Sighting looping = bench.seen("path", one -> one.crashes() >= 2);

        assertThat(looping.phase()).isEqualTo(InstancePhase.STARTING);
        assertThat(looping.message())
                .startsWith("Cannot start no-such-program-here: there is no such program on the PATH");
        assertThat(bench.seen("file", one -> one.crashes() > 0).message()).contains("there is no file", "/work/server");
        assertThat(bench.seen("mode", one -> one.crashes() > 0).message())
                .contains("notes.txt is not an executable file");
    }

    @Test
    void aFixedPortThatIsTakenIsNamed() throws IOException {
        int port;
        try (var other = new ServerSocket(0)) {
            port = other.getLocalPort();
            bench.start("a", with(shell(SLEEPER), List.of(), List.of(new Run.Port("http", port)), null));
            assertThat(bench.seen("a", one -> one.crashes() > 0).message())
                    .contains("port " + port + " (http) is in use by another program");
        }
        bench.seen("a", Sighting::ready);

        bench.start("b", with(shell(SLEEPER), List.of(), List.of(new Run.Port("http", port)), null));

        assertThat(bench.seen("b", one -> one.crashes() > 0).message()).contains("in use by instance a");
    }

    @Test
    void aContainerFailsWithTheReason() {
        var container = new Run(
                null,
                new Run.Container("nginx", List.of(), List.of()),
                null,
                List.of(),
                List.of(),
                null,
                Run.Restart.ALWAYS);

        Sighting sighting = bench.start("a", container);

        assertThat(sighting.phase()).isEqualTo(InstancePhase.FAILED);
        assertThat(sighting.message()).contains("runs processes only");
    }

    @Test
    void httpReadinessFollowsTheStatus() {
        var status = new AtomicInteger(503);
        HttpServer server = await(VERTX.createHttpServer()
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
        HttpServer server = await(VERTX.createHttpServer()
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

    @Test
    void aStopSendsTermFirstAndKeepsTheLogs() {
        bench.shut();
        LocalHost patient = bench.open(bench.options().withStopGrace(PATIENT));
        await(patient.start(
                MUSTER,
                List.of(assignment(
                        "a",
                        shell("trap 'echo goodbye; exit' TERM; echo pid $$$$; while :; do sleep 1 & wait; done")))));
        eventually(() -> assertThat(Files.readString(data.resolve("instances/a/output.log")))
                .contains("pid"));

        eventually(() -> assertThat(
                        await(patient.stop(MUSTER, List.of(berth("a")))).get(0).phase())
                .isEqualTo(InstancePhase.STOPPED));
        await(patient.close());
        bench.open();

        assertThat(bench.logs("a", 5)).contains("goodbye\n");
        eventually(() -> assertThat(data.resolve("stopped/a/work")).doesNotExist());
        assertThat(bench.logs("never", 1)).contains("has no logs of instance never");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void stoppedMeansThatTheWholeTreeIsGone() {
        // A child, an orphan without the environment, and a daemon in a session of its own. All ignore TERM.
        bench.start(
                "a",
                shell(
                        "trap '' TERM; sleep 600 & echo pid $!; (env -i sleep 600 & echo pid $!); (setsid sleep 600 & echo pid $!); "
                                + SLEEPER));
        List<Long> pids = bench.pids("a", 4);

        assertThat(bench.stop("a").phase()).isEqualTo(InstancePhase.STOPPING);
        eventually(() -> assertThat(bench.stop("a").phase()).isEqualTo(InstancePhase.STOPPED));

        assertThat(pids).noneMatch(Processes::isAlive);
        assertThat(bench.list()).isEmpty();
    }

    @Test
    void aLateStartCannotUndoAStopEvenAfterARestart() {
        assertThat(bench.stop("a").phase()).isEqualTo(InstancePhase.STOPPED);
        bench.shut();
        bench.open();

        assertThat(bench.start("a", shell(SLEEPER)).phase()).isEqualTo(InstancePhase.STOPPED);
        assertThat(bench.list()).isEmpty();
    }

    @Test
    void anOlderEpochIsRefusedEvenAfterARestart() {
        bench.start("a", shell(SLEEPER));
        bench.shut();
        bench.open();
        var deposed = new Authority(MUSTER.installation(), MUSTER.epoch() - 1);

        assertThatThrownBy(() -> await(bench.host().stop(deposed, List.of(berth("a")))))
                .hasMessageContaining("Epoch 4 is over");
        assertThatThrownBy(() -> await(bench.host().start(deposed, List.of(assignment("b", shell(SLEEPER))))))
                .hasMessageContaining("epoch 5");
        bench.seen("a", Sighting::ready);
        assertThat(bench.list()).hasSize(1);
    }

    @Test
    void anotherInstallationNeitherSeesNorStopsOurInstances() {
        bench.start("a", shell(SLEEPER));
        var other = new Authority("installation-2", 1);

        assertThat(await(bench.host().list(other))).isEmpty();
        await(bench.host().stop(other, List.of(berth("a"))));

        assertThat(bench.seen("a", Sighting::ready).phase()).isEqualTo(InstancePhase.RUNNING);
    }

    @Test
    void aRestartedAgentAdoptsWhatLivesAndRestartsWhatDied() {
        bench.start("lives", with(shell(SLEEPER), List.of(), HTTP, null));
        bench.start("dies", with(shell(SLEEPER), List.of(), HTTP, null));
        Sighting lives = bench.seen("lives", Sighting::ready);
        Sighting dies = bench.seen("dies", Sighting::ready);
        long survivor = bench.pids("lives", 1).get(0);
        long victim = bench.pids("dies", 1).get(0);
        bench.shut();
        Processes.kill(victim);

        bench.open();

        assertThat(bench.list()).contains(lives);
        Sighting again = bench.seen("dies", Sighting::ready);
        assertThat(again.endpoints()).isEqualTo(dies.endpoints());
        assertThat(again.restarts()).isEqualTo(1);
        assertThat(again.crashes()).isZero();
        assertThat(bench.pids("lives", 1)).containsExactly(survivor);

        Processes.kill(survivor);
        assertThat(bench.seen("lives", one -> one.restarts() == 1).message()).contains("exit code is unknown");
    }

    @Test
    void aStopThatWasBegunIsFinishedAfterARestart() {
        bench.start("a", shell("trap '' TERM; " + SLEEPER));
        long pid = bench.pids("a", 1).get(0);
        bench.shut();
        LocalHost patient = bench.open(bench.options().withStopGrace(Duration.ofHours(1)));
        await(patient.stop(MUSTER, List.of(berth("a"))));
        await(patient.close());
        assertThat(Processes.isAlive(pid)).isTrue();

        bench.open();

        eventually(() -> assertThat(bench.list()).isEmpty());
        assertThat(Processes.isAlive(pid)).isFalse();
    }

    @Test
    void instancesThatStopWithTheAgentRunAgainAtItsNextStart() {
        bench.start("a", shell(SLEEPER));
        long pid = bench.pids("a", 1).get(0);
        bench.shut();

        await(bench.open(bench.options().stoppingInstances()).close());
        assertThat(Processes.isAlive(pid)).isFalse();

        bench.open();
        assertThat(bench.seen("a", Sighting::ready).crashes()).isZero();
    }

    @Test
    void theDataDirectoryIsPrivateLockedAndBoundToItsNode() throws IOException {
        bench.start("a", shell(SLEEPER));
        assertThat(PosixFilePermissions.toString(
                        Files.getPosixFilePermissions(data.resolve("instances/a/assignment.json"))))
                .isEqualTo("rw-------");
        assertThatThrownBy(() -> bench.open(bench.options())).hasMessageContaining("Another agent is using " + data);
        bench.shut();

        AgentOptions renamed =
                AgentOptions.of(bench.options().server(), bench.options().cluster(), "node-2", data);

        assertThatThrownBy(() -> bench.open(renamed)).hasMessageContaining("--cluster rack --name node-1");
    }

    @Test
    void aUidCannotLeadOutOfTheDataDirectory() {
        assertThatThrownBy(() -> bench.start("../a", shell(SLEEPER))).hasMessageContaining("../a");
        assertThat(data.resolve("a")).doesNotExist();
    }
}
