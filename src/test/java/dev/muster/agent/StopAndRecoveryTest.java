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

import dev.muster.model.InstancePhase;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What holds across stops, late calls and restarts of the agent. */
class StopAndRecoveryTest {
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
                AgentOptions.of(bench.options().servers(), bench.options().cluster(), "node-2", data);

        assertThatThrownBy(() -> bench.open(renamed)).hasMessageContaining("--cluster rack --name node-1");
    }

    @Test
    void aUidCannotLeadOutOfTheDataDirectory() {
        assertThatThrownBy(() -> bench.start("../a", shell(SLEEPER))).hasMessageContaining("../a");
        assertThat(data.resolve("a")).doesNotExist();
    }
}
