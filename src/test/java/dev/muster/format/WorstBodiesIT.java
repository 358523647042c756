package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class WorstBodiesIT {
    private static final String IN_ALL = "more than 2500000 values in all";
    private static final String IN_ONE = "more than 500000 values; split it";

    @Test
    @Timeout(value = 6, unit = TimeUnit.MINUTES)
    void eachIsReadOrRefusedInASmallHeap(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process reader = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WorstBodies.class.getName())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(reader.waitFor(5, TimeUnit.MINUTES)).isTrue();
        } finally {
            reader.destroyForcibly();
        }
        List<String> lines = Files.readAllLines(output, UTF_8);
        assertThat(reader.exitValue()).as(String.join("\n", lines)).isZero();
        Map.ofEntries(
                        Map.entry("yaml text", "is too long"),
                        Map.entry("json text", "is too long"),
                        Map.entry("pasted", "it ends too early"),
                        Map.entry("mappings", IN_ONE),
                        Map.entry("anchors", IN_ONE),
                        Map.entry("documents", IN_ALL),
                        Map.entry("labels", IN_ALL),
                        Map.entry("wide texts", "read 63"),
                        Map.entry("aliases", IN_ALL),
                        Map.entry("warnings", IN_ALL),
                        Map.entry("allocations", IN_ALL),
                        Map.entry("stratos", IN_ALL))
                .forEach((name, result) -> assertThat(lines)
                        .anyMatch(line -> line.startsWith(name + ": ") && line.contains(result), name + ": " + result));
    }
}
