package dev.muster.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.muster.simulation.check.Violation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A seed tells the same story every time, to the last word of its trace. */
class ReplayTest {
    private static final int SEEDS_IN_TWO_JVMS = 60;

    @Test
    void seedReplaysAFailureAndItsTrace() {
        var first = new Simulation(1, PlantedBugsTest.LYING_STOPS);
        var second = new Simulation(1, PlantedBugsTest.LYING_STOPS);
        Throwable failure = catchThrowable(first::run);
        assertThat(failure).isInstanceOf(Violation.class);
        assertThat(catchThrowable(second::run)).hasMessage(failure.getMessage());
        assertThat(second.time.trace()).isEqualTo(first.time.trace());
    }

    @Test
    void seedGivesOneTraceAndAnotherSeedAnother() {
        assertThat(traceOf(2)).isEqualTo(traceOf(2)).isNotEqualTo(traceOf(3));
    }

    /** Each JVM has its own order for {@code Set.of}, {@code Map.copyOf} and whatever hashes by identity. */
    @Test
    @Tag("backends")
    void anotherJvmGivesTheSameTraces(@TempDir Path folder) throws IOException, InterruptedException {
        Process other = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ReplayTest.class.getName(),
                        folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile())
                .start();
        try {
            assertThat(other.waitFor(5, TimeUnit.MINUTES)).isTrue();
        } finally {
            other.destroyForcibly();
        }
        assertThat(other.exitValue())
                .as(Files.readString(folder.resolve("output")))
                .isZero();
        for (int seed = 1; seed <= SEEDS_IN_TWO_JVMS; seed++) {
            List<String> theirs = Files.readAllLines(folder.resolve("seed-" + seed));
            List<String> ours = traceOf(seed);
            for (int line = 0; line < Math.min(ours.size(), theirs.size()); line++)
                assertThat(theirs.get(line))
                        .as("seed %d, line %d", seed, line + 1)
                        .isEqualTo(ours.get(line));
            assertThat(theirs.size()).isEqualTo(ours.size());
        }
    }

    public static void main(String[] arguments) throws IOException {
        for (int seed = 1; seed <= SEEDS_IN_TWO_JVMS; seed++)
            Files.write(Path.of(arguments[0], "seed-" + seed), traceOf(seed));
    }

    private static List<String> traceOf(long seed) {
        var simulation = new Simulation(seed, Wiring.SOUND);
        simulation.run();
        return simulation.time.trace();
    }
}
