package dev.muster.provider.hosts.simulator;

import dev.muster.model.Assignment;
import dev.muster.model.Bytes;
import dev.muster.model.Cpu;
import dev.muster.model.Resources;
import dev.muster.model.Usage;
import java.time.Instant;
import java.util.SplittableRandom;

/** What a simulated instance uses: slow waves below its request. It follows from the uid and the time, so nothing is kept. */
final class SimulatedUsage {
    /** Stands in for what an instance does not request. */
    private static final Resources USUAL = Resources.of(100, 128 * Bytes.MIB);

    private SimulatedUsage() {}

    static Usage of(Assignment assignment, Instant now) {
        String uid = assignment.berth().uid();
        var character = new SplittableRandom(uid.hashCode());
        double seconds = now.toEpochMilli() / 1000.0;
        double cpu = character.nextDouble(0.3, 0.6)
                + 0.2 * wave(seconds, 600, character)
                + 0.05 * wave(seconds, 45, character);
        double memory = character.nextDouble(0.45, 0.8) + 0.05 * wave(seconds, 1800, character);
        return new Usage(uid, new Cpu((long) (cpu * requested(assignment, Resources.CPU))), new Bytes((long)
                (memory * requested(assignment, Resources.MEMORY))));
    }

    private static double wave(double seconds, double period, SplittableRandom character) {
        return Math.sin(2 * Math.PI * (seconds / period + character.nextDouble()));
    }

    private static long requested(Assignment assignment, String counter) {
        long amount = assignment.resources().get(counter);
        return amount > 0 ? amount : USUAL.get(counter);
    }
}
