package dev.muster.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The {@code muster} script, in a checkout whose Maven and Java only say how they were called. */
class LauncherTest {
    @TempDir
    Path temporary;

    private Path checkout;
    private Path jar;

    private record Result(int status, List<String> out, String err) {}

    @BeforeEach
    void makeCheckout() throws IOException {
        checkout = Files.createDirectories(temporary.toRealPath().resolve("my checkout"));
        jar = checkout.resolve("target/muster.jar");
        Files.createDirectories(checkout.resolve("src/main"));
        Files.createFile(checkout.resolve("pom.xml"));
        Files.copy(Path.of("muster"), checkout.resolve("muster"), StandardCopyOption.COPY_ATTRIBUTES);
        Files.createSymbolicLink(temporary.resolve("link"), Path.of("my checkout/muster"));
        program("jdk/bin/java", "printf '%s\\n' \"$@\"");
        program("tools/mvn", "echo maven ran; mkdir -p target; touch target/muster.jar");
    }

    @Test
    void itBuildsOnlyWhenTheJarIsMissingOrStale() throws Exception {
        Result first = launch("", "get", "two words", "*");
        assertThat(first.err()).contains("maven ran");
        assertThat(first.out()).doesNotContain("maven ran").endsWith("-jar", jar.toString(), "get", "two words", "*");

        assertThat(launch("", "get").err()).isEmpty();

        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
        assertThat(launch("", "get").err()).contains("maven ran");
    }

    @Test
    void aFailedBuildRunsNothingAndLeavesNoJar() throws Exception {
        program("tools/mvn", "mkdir -p target; touch target/muster.jar; exit 3");

        Result result = launch("", "serve");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).isEmpty();
        assertThat(jar).doesNotExist();
    }

    @Test
    void clientsStartQuicklyAndTheUsersOptionsWin() throws Exception {
        assertThat(launch("", "get").out()).contains("-XX:TieredStopAtLevel=1");
        assertThat(launch("-Xmx1g -XX:+UseZGC", "serve").out())
                .contains("-Xmx1g")
                .noneMatch(option -> option.startsWith("-Xms") || option.startsWith("-Xmn"))
                .filteredOn(option -> option.endsWith("GC"))
                .containsExactly("-XX:+UseZGC");
    }

    @Test
    void theServerHasTheOptimizingCompilerOnlyWithCoresToSpare() throws Exception {
        program("tools/nproc", "echo 4");
        assertThat(launch("", "serve").out()).contains("-XX:TieredStopAtLevel=1");
        program("tools/nproc", "echo 5");
        assertThat(launch("", "serve").out()).doesNotContain("-XX:TieredStopAtLevel=1");
    }

    private void program(String path, String script) throws IOException {
        Path file = temporary.resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + script + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private Result launch(String javaOptions, String... arguments) throws Exception {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("./link"), Stream.of(arguments)).toList())
                .directory(temporary.toFile());
        builder.environment().put("PATH", temporary.resolve("tools") + ":" + System.getenv("PATH"));
        builder.environment().put("JAVA_HOME", temporary.resolve("jdk").toString());
        builder.environment().put("MUSTER_JAVA_OPTS", javaOptions);
        Process process = builder.start();
        String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Result(process.waitFor(), out.lines().toList(), err);
    }
}
