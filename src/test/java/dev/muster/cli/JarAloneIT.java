package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A copy of the jar in an empty home, with no options for the JVM and next to no environment. Root runs it as nobody. */
@Tag("backends")
class JarAloneIT {
    private static final boolean ROOT = new UnixSystem().getUid() == 0;
    private static final int NOBODY = 65_534;

    @TempDir
    Path home;

    @TempDir
    Path outputs;

    @Test
    void runsTheDemoAndItsOwnExamples() throws Exception {
        Files.copy(Path.of(System.getProperty("muster.jar")), home.resolve("muster.jar"));
        if (ROOT) {
            Files.setAttribute(home, "unix:uid", NOBODY);
            Files.setAttribute(home.resolve("muster.jar"), "unix:uid", NOBODY);
        }

        Path log = outputs.resolve("server");
        Process server = start(log, "serve --demo --http 127.0.0.1:0 --grpc 127.0.0.1:0");
        try {
            assertThat(run("init"))
                    .contains("to examples.", "java -jar " + home.toRealPath().resolve("muster.jar"));
            assertThat(home.resolve("examples/bridge/cluster.py")).isExecutable();
            eventually(() -> assertThat(Files.readString(log)).contains("Muster is ready at"));
            assertThat(Files.getAttribute(home.resolve(".muster/admin.token"), "unix:uid"))
                    .isNotEqualTo(0);

            assertThat(run("wait workload hello --timeout 2m")).contains("workload/hello is ready");
            assertThat(run("apply -f examples/simulated --wait --timeout 2m")).contains("workload/storefront created");
            assertThat(run("get clusters")).containsPattern("local +Ready").containsPattern("oslo +Ready");
        } finally {
            List<ProcessHandle> offspring = server.descendants().toList();
            server.destroy();
            if (!server.waitFor(1, TimeUnit.MINUTES)) server.destroyForcibly();
            offspring.forEach(ProcessHandle::destroyForcibly);
        }
    }

    private String run(String line) throws IOException, InterruptedException {
        Path output = outputs.resolve("command");
        Process process = start(output, line);
        try {
            assertThat(process.waitFor(3, TimeUnit.MINUTES) && process.exitValue() == 0)
                    .as("%s succeeds; it printed:%n%s", line, Files.readString(output))
                    .isTrue();
            return Files.readString(output);
        } finally {
            process.destroyForcibly();
        }
    }

    private Process start(Path output, String line) throws IOException {
        var command = new ArrayList<String>();
        if (ROOT) command.addAll(List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups"));
        command.addAll(
                List.of(Path.of(System.getProperty("java.home"), "bin", "java").toString(), "-jar", "muster.jar"));
        command.addAll(List.of(line.split(" ", -1)));
        var builder = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().clear();
        builder.environment().put("HOME", home.toString());
        builder.environment().put("PATH", "/usr/bin:/bin");
        return builder.start();
    }
}
