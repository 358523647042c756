package dev.muster.agent;

import com.sun.management.OperatingSystemMXBean;
import dev.muster.agent.process.Counters;
import dev.muster.model.Bytes;
import dev.muster.model.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures what this host has, and what programs other than our instances use of it. It blocks. */
final class Gauge {
    static final String DISK = Resources.STORAGE + "disk";

    /** Walking the instances' files is the dear part, so it is done once in this many measurements. */
    private static final int MEASUREMENTS_PER_WALK = 6;

    /** The agent starts nothing before its first measurement, and a volume may hold millions. */
    private static final long MOST_FILES_AT_FIRST = 10_000;

    private final Path data;
    private final Resources limits;
    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final CoarseLevel memoryLevel = new CoarseLevel();
    private final CoarseLevel diskLevel = new CoarseLevel();
    private long measurements;
    private long diskForUs;

    record Reading(Resources total, Resources usedByOthers) {}

    Gauge(Path data, Resources limits) {
        this.data = data;
        this.limits = limits;
    }

    /** Others' use of the processors is not counted: it comes and goes, and the kernel shares them out. */
    Reading measure(long ourMemory) {
        long cpu = offered(Resources.CPU, Runtime.getRuntime().availableProcessors() * 1000L);
        long memory = offered(Resources.MEMORY, wholeMib(system.getTotalMemorySize()));
        long disk = offered(DISK, wholeMib(data.toFile().getTotalSpace()));
        long memoryForUs = availableMemory() + ourMemory;
        if (measurements == 0 || measurements % MEASUREMENTS_PER_WALK == 1)
            diskForUs = sizeOf(data, measurements == 0 ? MOST_FILES_AT_FIRST : Long.MAX_VALUE)
                    + data.toFile().getUsableSpace();
        measurements++;
        // Under a limit, others count only as far as they eat into what is offered.
        return new Reading(
                Resources.of(Map.of(Resources.CPU, cpu, Resources.MEMORY, memory, DISK, disk)),
                Resources.of(Map.of(
                                Resources.MEMORY,
                                memoryLevel.follow(memory - memoryForUs, memory),
                                DISK,
                                diskLevel.follow(disk - diskForUs, disk)))
                        .withoutZeros());
    }

    private long offered(String counter, long present) {
        return limits.has(counter) ? Math.min(limits.get(counter), present) : present;
    }

    /** Caches count as available. Where the system cannot tell them from memory in use, all counts as available. */
    private long availableMemory() {
        Map<String, Long> host = Counters.read(Path.of("/proc/meminfo"));
        long total = system.getTotalMemorySize();
        long available = host.getOrDefault("MemAvailable", total);
        if (total >= host.getOrDefault("MemTotal", total)) return available;
        // The agent is in a container with a memory limit.
        var group = new HashMap<>(Counters.read(Path.of("/sys/fs/cgroup/memory/memory.stat")));
        group.putAll(Counters.read(Path.of("/sys/fs/cgroup/memory.stat")));
        long caches = group.getOrDefault("inactive_file", 0L) + group.getOrDefault("active_file", 0L);
        return Math.min(available, system.getFreeMemorySize() + caches);
    }

    private static long wholeMib(long bytes) {
        return bytes / Bytes.MIB * Bytes.MIB;
    }

    private static long sizeOf(Path folder, long mostFiles) {
        var sum = new SimpleFileVisitor<Path>() {
            long bytes;
            long files;

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                bytes += attributes.size();
                return ++files < mostFiles ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
            }

            // Files come and go during the walk.
            @Override
            public FileVisitResult visitFileFailed(Path file, IOException gone) {
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult postVisitDirectory(Path directory, @Nullable IOException gone) {
                return FileVisitResult.CONTINUE;
            }
        };
        try {
            Files.walkFileTree(folder, sum);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return sum.bytes;
    }
}
