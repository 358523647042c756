package dev.muster.agent;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.agent.disk.InstanceFolder;
import dev.muster.model.InstancePhase;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.provider.Draft;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Processes that run to completion, also while their agent comes and goes. */
@Tag("backends")
class JobTest {
    /** Prints its pid, and exits with the code that the test puts in the file {@code end}. */
    private static final String UNTIL_TOLD = "echo pid $$$$; until [ -s end ]; do sleep 0.02; done; exit `cat end`";

    @TempDir
    Path data;

    @AutoClose
    private HostBench bench;

    @BeforeEach
    void open() {
        bench = new HostBench(data);
    }

    @Test
    void onFailureRestartsInPlaceUntilItSucceedsOrItsRetriesAreUsedUp() {
        bench.start(job("mends", "[ -e once ] && exit 0; : >once; exit 1", Run.Restart.ON_FAILURE, 1)
                .build());
        bench.start(job("hopeless", "echo no luck; exit 7", Run.Restart.ON_FAILURE, 2)
                .build());

        assertThat(end("mends"))
                .isEqualTo(new Sighting("mends", InstancePhase.SUCCEEDED, false, List.of(), 0, 1, 0, ""));
        assertThat(end("hopeless"))
                .isEqualTo(new Sighting(
                        "hopeless",
                        InstancePhase.FAILED,
                        false,
                        List.of(),
                        7,
                        2,
                        3,
                        "Its process exited with code 7. Its last output: no luck"));
        assertThat(bench.logs("hopeless", 9)).hasLineCount(3);
    }

    @Test
    void anExitCodeIsNotLostWithTheAgent() throws IOException {
        for (String name : List.of("away", "adopted"))
            bench.start(job(name, UNTIL_TOLD, Run.Restart.NEVER, 0).build());
        bench.pids("away", 1);
        bench.pids("adopted", 1);
        bench.shut();

        Files.writeString(data.resolve("instances/away/work/end"), "0");
        eventually(() -> assertThat(Processes.isAlive(gateOf("away"))).isFalse());
        bench.open();
        Files.writeString(data.resolve("instances/adopted/work/end"), "42");

        assertThat(end("away").phase()).isEqualTo(InstancePhase.SUCCEEDED);
        assertThat(end("adopted").exitCode()).isEqualTo(42);
        List<Sighting> results = bench.list();
        bench.reopen(bench.options());
        assertThat(bench.list()).containsExactlyInAnyOrderElementsOf(results);
        assertThat(bench.pids("away", 1)).hasSize(1);
    }

    @Test
    void afterARebootNeverHasFailedAndOnFailureRunsAgainForFree() {
        bench.start(job("never", UNTIL_TOLD, Run.Restart.NEVER, 0).build());
        bench.start(job("again", UNTIL_TOLD, Run.Restart.ON_FAILURE, 0).build());
        List<Long> programs =
                List.of(bench.pids("never", 1).get(0), bench.pids("again", 1).get(0));
        bench.shut();
        Processes.kill(gateOf("never"));
        Processes.kill(gateOf("again"));
        programs.forEach(Processes::kill);

        bench.open();

        assertThat(end("never"))
                .matches(one -> one.phase() == InstancePhase.FAILED && one.exitCode() == null && one.hasRun());
        assertThat(bench.pids("never", 1)).hasSize(1);
        assertThat(bench.seen("again", one -> one.ready() && one.restarts() == 1)
                        .crashes())
                .isZero();
    }

    @Test
    void neverDoesNotRunAgainAfterItWasStoppedWithItsAgentOrItsRecordWasDamaged() throws IOException {
        bench.start(job("stopped", UNTIL_TOLD, Run.Restart.NEVER, 0).build());
        bench.start(job("damaged", "echo pid $$$$", Run.Restart.NEVER, 0).build());
        bench.pids("stopped", 1);
        end("damaged");
        bench.reopen(bench.options().stoppingInstances());
        bench.shut();
        Files.writeString(data.resolve("instances/damaged/progress.json"), "{");

        bench.open();

        for (String name : List.of("stopped", "damaged")) {
            assertThat(end(name)).matches(one -> one.hasRun() && one.message().contains("its end is unknown"));
            assertThat(bench.pids(name, 1)).hasSize(1);
        }
    }

    @Test
    void aFinishedJobHoldsNeitherAPlaceNorAPortNorItsSecrets() {
        bench.reopen(bench.options().limitedTo(Resources.NONE, 1));
        bench.start(job("first", "echo pid $(PORT_HTTP)", Run.Restart.NEVER, 0)
                .ports(new Run.Port("http", null))
                .secretFile("key", "hush")
                .build());
        end("first");
        int port = bench.pids("first", 1).get(0).intValue();

        bench.start(job("second", "true", Run.Restart.NEVER, 0)
                .ports(new Run.Port("http", port))
                .build());

        assertThat(end("second").phase()).isEqualTo(InstancePhase.SUCCEEDED);
        assertThat(HostBench.filesWith("hush", data)).isEmpty();
    }

    @Test
    void whatTheHostCannotPrepareIsTurnedAwayButAMissingProgramIsTheJobsFault() throws IOException {
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            bench.start(job("crowded", "true", Run.Restart.ON_FAILURE, 3)
                    .ports(new Run.Port("http", taken.getLocalPort()))
                    .build());
            assertThat(end("crowded"))
                    .matches(one -> !one.hasRun() && one.message().contains("in use"));
        }
        bench.start(new Draft(Duties.berth("typo"), Run.ofProcess("no-such-program"))
                .job(Run.Restart.NEVER, 0)
                .build());
        assertThat(end("typo")).matches(one -> one.hasRun() && one.message().contains("no such program"));
    }

    private static Draft job(String name, String script, Run.Restart restart, int retries) {
        return new Draft(Duties.berth(name), Duties.shell(script)).job(restart, retries);
    }

    private Sighting end(String name) {
        return bench.seen(name, one -> one.phase().isFinal());
    }

    private long gateOf(String name) {
        return new InstanceFolder(data.resolve("instances/" + name))
                .progress()
                .process()
                .leader()
                .pid();
    }
}
