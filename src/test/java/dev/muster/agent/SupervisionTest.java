package dev.muster.agent;

import static dev.muster.agent.Duties.shell;
import static dev.muster.agent.Duties.with;
import static dev.muster.agent.Processes.SLEEPER;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Endpoint;
import dev.muster.model.InstancePhase;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Starting real processes, and restarting those that crash. */
class SupervisionTest {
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
    void anInstanceBeyondTheLimitFailsWithTheReason() {
        bench.reopen(bench.options().limitedTo(Resources.NONE, 1));
        bench.start("a", shell(SLEEPER));

        Sighting surplus = bench.start("b", shell(SLEEPER));

        assertThat(surplus.phase()).isEqualTo(InstancePhase.FAILED);
        assertThat(surplus.message()).contains("limit of instances, 1", "--max-instances");
        assertThat(bench.start("a", shell(SLEEPER)).phase().isFinal()).isFalse();
        assertThat(bench.list()).extracting(Sighting::uid).containsExactly("a");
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
    @EnabledOnOs(OS.LINUX)
    void usageIsThatOfTheWholeTreeAndOfNoOther() {
        bench.start("busy", shell("(big=$(printf %04000000d 0); while :; do :; done) & wait"));
        bench.start("idle", shell(SLEEPER));

        eventually(() -> {
            List<Usage> usage = await(bench.host().usage(List.of(Duties.berth("busy"), Duties.berth("idle"))));
            assertThat(usage).extracting(Usage::uid).containsExactly("busy", "idle");
            assertThat(usage.get(0).cpu().millis()).isBetween(100L, 1100L);
            assertThat(usage.get(0).memory().count()).isGreaterThan(4_000_000);
            assertThat(usage.get(1).cpu().millis()).isLessThan(100);
            assertThat(usage.get(1).memory().count()).isLessThan(4_000_000);
        });
    }

    @Test
    void aContainerFailsWithTheReasonWhereThereIsNoEngine() {
        Run container = Duties.container("nginx", List.of(), List.of());

        Sighting sighting = bench.start("a", container);

        assertThat(sighting.phase()).isEqualTo(InstancePhase.FAILED);
        assertThat(sighting.message()).contains("runs processes only");
    }
}
