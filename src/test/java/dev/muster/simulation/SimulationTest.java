package dev.muster.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.fail;

import java.io.IOException;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Runs the seeds from {@code -Dfrom} on, {@code -Dseeds} of them; or with {@code -Dseed} that one, and keeps its trace. */
class SimulationTest {
    private static final int SEEDS = 200;
    private static final int MOST_TRACES = 20;

    @Test
    void everyPromiseHoldsAmongFaultsAndTheFleetConvergesAfterThem() throws IOException {
        Long only = Long.getLong("seed");
        long first = only != null ? only : Long.getLong("from", 1);
        int seeds = only != null ? 1 : Integer.getInteger("seeds", SEEDS);
        var failures = new ArrayList<String>();
        var struck = new EnumMap<Fault, Integer>(Fault.class);
        long commits = 0;
        long began = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        for (long seed = first; seed < first + seeds; seed++) {
            var simulation = new Simulation(seed, Wiring.SOUND);
            Throwable failure = catchThrowable(simulation::run);
            if (failure != null)
                failures.add("-Dseed=" + seed + " "
                        + String.valueOf(failure).lines().findFirst().orElseThrow());
            if (only != null || (failure != null && failures.size() <= MOST_TRACES))
                keepTrace(seed, simulation, failure);
            simulation.faults.struck.forEach((fault, times) -> struck.merge(fault, times, Integer::sum));
            commits += simulation.store.changes;
        }
        System.out.printf(
                "%d seeds, %d commits, %d faults, %d failed, %d s of CPU%n",
                seeds,
                commits,
                struck.values().stream().mapToLong(times -> times).sum(),
                failures.size(),
                TimeUnit.NANOSECONDS.toSeconds(
                        ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - began));
        if (!failures.isEmpty()) fail("The traces are in target/simulation.\n" + String.join("\n", failures));
        if (seeds >= SEEDS) assertThat(struck).as("the faults that struck").containsOnlyKeys(Fault.values());
    }

    private static void keepTrace(long seed, Simulation simulation, Throwable failure) throws IOException {
        Path folder = Files.createDirectories(Path.of("target", "simulation"));
        try (var out = new PrintWriter(Files.newBufferedWriter(folder.resolve("seed-" + seed + ".txt")))) {
            simulation.time.trace().forEach(out::println);
            if (failure != null) failure.printStackTrace(out);
        }
    }
}
