package dev.muster.agent;

import dev.muster.agent.process.Footprint;
import dev.muster.agent.process.ProcessId;
import dev.muster.model.Bytes;
import dev.muster.model.Cpu;
import dev.muster.model.Usage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Measures what instances use. It blocks, and belongs to one thread. */
final class Meter {
    /** Over less, the kernel's ticks are too coarse. */
    private static final long SHORTEST_SPAN_TICKS = 2 * Footprint.TICKS_PER_SECOND;

    private Map<ProcessId, Footprint> latest = Map.of();
    private Map<ProcessId, Footprint> previous = Map.of();

    /** Call at a steady pace with all instances' processes. Gives the memory that they hold together. */
    long sample(Collection<ProcessId> workers) {
        previous = latest;
        latest = Footprint.of(workers);
        return latest.values().stream().mapToLong(Footprint::memoryBytes).sum();
    }

    /** Memory as it is now, and CPU as the average since a recent sample or the start. The processes are given by uid. */
    List<Usage> usage(Map<String, ProcessId> workers) {
        Map<ProcessId, Footprint> footprints = Footprint.of(workers.values());
        var usage = new ArrayList<Usage>();
        workers.forEach((uid, worker) -> {
            Footprint now = footprints.get(worker);
            if (now != null)
                usage.add(new Usage(
                        uid, new Cpu(now.cpuMillisSince(baseline(worker, now))), new Bytes(now.memoryBytes())));
        });
        return List.copyOf(usage);
    }

    private Footprint baseline(ProcessId worker, Footprint now) {
        Footprint sampled = latest.get(worker);
        if (sampled != null && now.atTicks() - sampled.atTicks() >= SHORTEST_SPAN_TICKS) return sampled;
        return previous.getOrDefault(worker, new Footprint(worker.started(), 0, 0));
    }
}
