package dev.muster.agent;

import static dev.muster.agent.HostBench.MUSTER;
import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Endpoint;
import dev.muster.model.Expose;
import dev.muster.model.InstancePhase;
import dev.muster.model.Plot;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.provider.Authority;
import dev.muster.provider.Draft;
import dev.muster.provider.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A process's secrets, files, volumes, endpoints and network map, on a host with no link. */
@Tag("backends")
class FurnishingsTest {
    @TempDir
    Path data;

    @AutoClose
    private HostBench bench;

    @BeforeEach
    void open() {
        bench = new HostBench(data);
    }

    @Test
    void afterARebootItRunsAgainWithAllThatItWasGiven() throws IOException {
        await(bench.host().publish(MUSTER, Samples.map(2, "default", "db")));
        bench.start(draft(
                        "a",
                        "echo -n x >>var/data/runs; echo $KEY `cat key app.conf var/data/runs; grep -o db-0 $MUSTER_NETWORK_MAP`; rm key; "
                                + Processes.SLEEPER)
                .secretVariable("KEY", "hush")
                .secretFile("key", "psst ")
                .file("app.conf", "plain ", null)
                .volume("web-0", "var/data")
                .build());
        long pid = bench.pids("a", 1).get(0);
        bench.shut();
        Processes.kill(pid);
        Files.writeString(data.resolve("maps/installation-1/namespaces/default/network-map.json"), "");

        bench.open();
        await(bench.host().publish(MUSTER, Samples.map(1, "default", "late")));

        bench.pids("a", 2);
        assertThat(bench.logs("a", 9)).contains("hush psst plain xdb-0\n", "hush psst plain xxdb-0\n");
    }

    @Test
    void secretsAreInPrivateFilesAndGoneOnceTheStopIsConfirmed() throws IOException {
        bench.start(draft("a", Processes.SLEEPER)
                .secretVariable("KEY", "hush")
                .secretFile("conf/key", "hush")
                .file("run.sh", "", "0750")
                .build());
        bench.seen("a", Sighting::ready);

        assertThat(HostBench.filesWith("hush", data)).hasSize(2).allSatisfy(file -> {
            assertThat(modeOf(file)).isEqualTo("rw-------");
            assertThat(modeOf(file.getParent())).isEqualTo("rwx------");
        });
        assertThat(modeOf(data.resolve("instances/a/work/run.sh"))).isEqualTo("rwxr-x---");
        stop("a");
        assertThat(HostBench.filesWith("hush", data)).isEmpty();
    }

    @Test
    void noMessageHasASecret() {
        bench.start(draft("prints", "echo $KEY; exit 1")
                .secretVariable("KEY", "hush")
                .build());
        bench.start(new Draft(Duties.berth("expands"), Run.ofProcess("./$(KEY)"))
                .secretVariable("KEY", "hush")
                .build());
        bench.start(draft("long", "true")
                .secretVariable("KEY", "hush".repeat(40_000))
                .build());

        assertThat(bench.seen("prints", one -> one.crashes() > 0).message())
                .isEqualTo("Its process exited with code 1.");
        assertThat(bench.seen("expands", one -> one.crashes() > 0).message())
                .contains("there is no file")
                .doesNotContain("hush");
        assertThat(bench.seen("long", one -> one.crashes() > 0).message())
                .contains("KEY is longer", "give it as a file");
    }

    @Test
    void aSecretArrivesUnderANameThatNoShellCanExport() {
        bench.start(new Draft(Duties.berth("a"), Run.ofProcess("env"))
                .secretVariable("db.password", "two ${HOME} 'words'")
                .job(Run.Restart.NEVER, 0)
                .build());

        bench.seen("a", one -> one.phase() == InstancePhase.SUCCEEDED);
        assertThat(bench.logs("a", 99))
                .contains("db.password=two ${HOME} 'words'\n")
                .doesNotContain("MUSTER_ALIAS");
    }

    @Test
    void anAssignmentThatLacksAValueIsTurnedAway() {
        Run needy = draft("a", "true").secretVariable("KEY", "hush").build().run();

        assertThat(bench.start("a", needy).message()).isEqualTo("It came without the value of secret vault/key-0.");
        assertThat(bench.list()).isEmpty();
    }

    @Test
    void aVolumeStaysWithItsHolderOverARestartAndIsOneInstallationsAlone() {
        bench.start(draft("z-first", "echo kept >data/note; " + Processes.SLEEPER)
                .volume("web-0", "data")
                .build());
        long pid = bench.pids("z-first", 1).get(0);
        bench.start(draft("a-second", "cat data/note; " + Processes.SLEEPER)
                .volume("web-0", "data")
                .build());
        bench.shut();
        Processes.kill(pid);
        bench.open();

        bench.pids("z-first", 2);
        bench.seen("a-second", one -> one.message().equals("Waiting for instance z-first to let go of its volume."));
        List<Plot> plots = List.of(new Plot("default", "web-0", "node-1"));
        assertThat(await(bench.host().erase(new Authority("another", 1), plots)))
                .isEqualTo(plots);
        stop("z-first");
        eventually(() -> assertThat(bench.logs("a-second", 9)).startsWith("kept\n"));
        stop("a-second");
        eventually(() -> assertThat(await(bench.host().erase(MUSTER, plots))).isEqualTo(plots));
        assertThat(data.resolve("volumes/installation-1/default")).isEmptyDirectory();
        assertThat(data.resolve("erasing/installation-1/default")).isEmptyDirectory();
    }

    @Test
    void theWorkloadsGraceWinsOverTheAgentsAndAPublicPortHasThePublicAddress() {
        bench.reopen(
                bench.options().withStopGrace(Duration.ofHours(1)).advertising("inside.example", "outside.example"));
        bench.start(draft("a", "trap '' TERM; " + Processes.SLEEPER)
                .grace(Duration.ofMillis(10))
                .ports(new Run.Port("peer", null), new Run.Port("shop", null, Expose.PUBLIC))
                .build());
        long pid = bench.pids("a", 1).get(0);

        assertThat(bench.list().get(0).endpoints())
                .extracting(Endpoint::host)
                .containsExactly("inside.example", "outside.example");
        stop("a");
        assertThat(Processes.isAlive(pid)).isFalse();
    }

    private static Draft draft(String name, String script) {
        return new Draft(Duties.berth(name), Duties.shell(script));
    }

    private void stop(String name) {
        eventually(() -> assertThat(bench.stop(name).phase()).isEqualTo(InstancePhase.STOPPED));
    }

    private static String modeOf(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
