package dev.muster.agent;

import static dev.muster.testing.Eventually.await;
import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Bytes;
import dev.muster.model.InstancePhase;
import dev.muster.model.Resources;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Engines that are missing, broken or slow. A script stands in for each, and files beside it say how it behaves. */
class EngineFaultsTest {
    private static final Run APP = Duties.container("app:1", List.of(), List.of());
    private static final String SCRIPT = """
            #!/bin/sh
            cd "${0%/*}"
            [ -e down ] && { echo 'Cannot connect to the daemon' >&2; exit 1; }
            case $1 in
              info) echo '{"ServerVersion": "1", "CpuCfsQuota": true, "MemoryLimit": false}';;
              image) [ -e image ] && echo sha256:1;;
              pull) [ -e slow ] && { echo "pid $$" >pull; exec sleep 600; }; echo 'Error: access denied' >&2; exit 1;;
              create) env >environment; : >container;;
              start) exec sleep 600;;
              container) [ -e container ] && echo '[{"Id": "c1", "State": {"Status": "running"}, "Config": {"Labels":
                {"dev.muster.installation": "installation-1", "dev.muster.uid": "a"}}}]';;
              rm) rm container;;
            esac
            """;

    @TempDir
    Path folder;

    private HostBench bench;
    private Path engine;

    @BeforeEach
    void open() throws IOException {
        engine = Files.writeString(folder.resolve("engine"), SCRIPT);
        assertThat(engine.toFile().setExecutable(true)).isTrue();
        bench = new HostBench(
                folder.resolve("data"), new ContainerOptions(List.of(folder + "/missing", engine.toString()), true));
    }

    @AfterEach
    void close() throws IOException {
        Files.deleteIfExists(folder.resolve("down"));
        bench.close();
    }

    @Test
    void containersAreOfferedOnlyWhenAnEngineAnswers() throws IOException {
        assertThat(await(bench.host().inventory()).runs()).containsExactly(RunKind.PROCESS, RunKind.CONTAINER);

        Files.createFile(folder.resolve("down"));
        bench.reopen(bench.options());

        assertThat(await(bench.host().inventory()).runs()).containsExactly(RunKind.PROCESS);
        Sighting refused = bench.start("a", APP);
        assertThat(refused.phase()).isEqualTo(InstancePhase.FAILED);
        assertThat(refused.message()).contains("missing: not found", "engine: Cannot connect to the daemon");
    }

    @Test
    void aPullThatFailsIsACrashWithTheReason() {
        bench.start("a", APP);

        assertThat(bench.seen("a", one -> one.crashes() >= 2).message())
                .startsWith(
                        "Cannot start its container: image docker.io/library/app:1 cannot be pulled: access denied.");
    }

    @Test
    void aSlowPullHoldsUpNoOtherInstanceAndEndsWithAStop() throws IOException {
        Files.createFile(folder.resolve("slow"));
        bench.start("a", APP);
        long pull = eventuallyGet(
                () -> Processes.pidsIn(Files.readString(folder.resolve("pull"))).get(0));

        bench.start("b", Duties.shell(Processes.SLEEPER));
        bench.seen("b", Sighting::ready);
        assertThat(bench.list().get(0).message()).isEqualTo("Pulling image app:1.");

        eventually(() -> assertThat(bench.stop("a").phase()).isEqualTo(InstancePhase.STOPPED));
        eventually(() -> assertThat(Processes.isAlive(pull)).isFalse());
    }

    @Test
    void aStopIsConfirmedOnlyByTheEngineThatHasTheContainer() throws IOException {
        Files.createFile(folder.resolve("image"));
        bench.start("a", APP);
        bench.seen("a", Sighting::ready);
        Files.createFile(folder.resolve("down"));
        bench.reopen(bench.options().withContainers(ContainerOptions.NONE));

        bench.stop("a");
        Sighting stuck = bench.seen(
                "a", one -> one.message().equals("Cannot remove its container: Cannot connect to the daemon."));
        assertThat(stuck.phase()).isEqualTo(InstancePhase.STOPPING);

        Files.delete(folder.resolve("down"));
        eventually(() -> assertThat(bench.list()).isEmpty());
        assertThat(folder.resolve("container")).doesNotExist();
    }

    @Test
    void anInstanceSaysWhichLimitIsNotEnforcedAndTheEngineNeverSeesTheToken() throws IOException {
        Files.createFile(folder.resolve("image"));
        bench.start("a", APP, Resources.of(100, Bytes.GIB));

        assertThat(bench.seen("a", Sighting::ready).message()).startsWith("Limits on memory are not enforced: docker");
        assertThat(Files.readString(folder.resolve("environment")))
                .contains("OTHER=x")
                .doesNotContain("secret");
    }
}
