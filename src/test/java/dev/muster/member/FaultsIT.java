package dev.muster.member;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the {@link Ordeal} in namespaces of its own, so that it touches no network but its own, and leaves no process. */
@Tag("backends")
class FaultsIT {
    @Test
    void threeMembersSurviveKillsFreezesPartitionsAndRestarts(@TempDir Path folder) throws Exception {
        var command = new ArrayList<>(List.of("unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"));
        if (!System.getProperty("user.name").equals("root")) command.add("--map-root-user");
        // The first process must reap orphans, which a JVM does not.
        command.addAll(List.of("sh", "-c", "\"$@\"; exit $?", "sh"));
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-Dmuster.jar=" + System.getProperty("muster.jar"),
                "-cp",
                System.getProperty("java.class.path"),
                Ordeal.class.getName(),
                folder.toString()));
        Path output = folder.resolve("output");
        Process ordeal = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean ended = ordeal.waitFor(15, TimeUnit.MINUTES);
            assertThat(ended && ordeal.exitValue() == 0)
                    .as(Files.readString(output))
                    .isTrue();
            System.out.print(Files.readString(output));
        } finally {
            ordeal.destroyForcibly();
        }
    }
}
