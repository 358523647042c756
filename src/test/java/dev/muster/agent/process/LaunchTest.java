package dev.muster.agent.process;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LaunchTest {
    private static final List<String> AWKWARD = List.of(
            "",
            " two  words ",
            "$(touch made) `touch made`; $HOME *",
            "'\"",
            "a\\nb\\c\\",
            "line\ngo\n\n",
            "%s",
            "-n",
            "Zürich 東京 🙂",
            "\t1\u00011");

    @TempDir
    Path folder;

    @Test
    void argumentsArriveAsTheyWereWritten() throws Exception {
        var command = new ArrayList<>(List.of("printf", "[%s]"));
        command.addAll(AWKWARD);

        assertThat(run(command, Map.of()))
                .isEqualTo(AWKWARD.stream().map(word -> "[" + word + "]").collect(Collectors.joining()));
        assertThat(folder.resolve("made")).doesNotExist();
    }

    @Test
    void variablesArriveAsTheyWereWrittenWhateverTheirNames() throws Exception {
        String value = String.join("|", AWKWARD);
        List<String> names = List.of("PLAIN", "log.level", "with-dash", "IFS", "OPTIND", "muster_line", "UID");

        String environment = run(List.of("env"), names.stream().collect(Collectors.toMap(name -> name, name -> value)));

        assertThat(names).allSatisfy(name -> assertThat("\n" + environment).contains("\n" + name + "=" + value + "\n"));
    }

    @Test
    void aProgramMayHaveAnEqualsSignInItsName() throws Exception {
        Files.writeString(folder.resolve("a=b"), "#!/bin/sh\necho ran\n")
                .toFile()
                .setExecutable(true);

        assertThat(run(List.of("./a=b"), Map.of("log.level", "info"))).isEqualTo("ran\n");
    }

    @Test
    void aLaunchThatIsNeverReleasedRunsNothing() throws Exception {
        Launch launch = prepare(List.of("touch", "made"), Map.of());

        launch.abandon();
        launch.process().waitFor();

        assertThat(folder.resolve("made")).doesNotExist();
    }

    @Test
    void anotherProcessWithTheSamePidIsLeftAlone() throws Exception {
        Launch launch = prepare(List.of("sleep", "600"), Map.of());
        launch.release();
        ProcessId now = launch.tree().root().leader();
        try {
            var earlier = new ProcessId(now.pid(), now.boot(), now.started() - 1);

            assertThat(earlier.isAlive()).isFalse();
            end(ProcessTree.find(new ProcessTree.Root(earlier, "earlier")));
            assertThat(now.isAlive()).isTrue();
        } finally {
            launch.process().destroyForcibly();
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aProgramLeadsItsOwnSessionAndItsMemoryIsKnown() throws Exception {
        Launch launch =
                prepare(List.of("sh", "-c", "big=$(printf %08000000d 0); echo full; sleep 600; echo $big"), Map.of());
        launch.release();
        try {
            eventually(() -> assertThat(folder.resolve("out")).hasContent("full"));

            assertThat(ProcessTable.row(launch.process().pid()).orElseThrow().session())
                    .isEqualTo(launch.process().pid());
            ProcessId leader = launch.tree().root().leader();
            assertThat(Footprint.of(List.of(leader)).get(leader).memoryBytes()).isBetween(7_000_000L, 100_000_000L);
        } finally {
            end(launch.tree());
        }
    }

    private static void end(ProcessTree tree) {
        var census = new Census();
        eventually(() -> assertThat(tree.end(census, Duration.ZERO)).isTrue());
    }

    private Launch prepare(List<String> command, Map<String, String> variables) throws IOException {
        var environment = new HashMap<>(variables);
        environment.put("PATH", System.getenv("PATH"));
        return Launch.prepare(new Program(command, environment, folder), folder.resolve("out"));
    }

    private String run(List<String> command, Map<String, String> variables) throws Exception {
        Launch launch = prepare(command, variables);
        launch.release();
        assertThat(launch.process().waitFor()).isZero();
        return Files.readString(folder.resolve("out"));
    }
}
