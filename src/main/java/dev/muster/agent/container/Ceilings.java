package dev.muster.agent.container;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The agent's own hard limits on open files and processes. As root, podman would ask for higher ones, and start nothing
 * on a host that does not allow raising them.
 */
final class Ceilings {
    private static final Pattern LINE = Pattern.compile("(?m)^Max (open files|processes) +\\S+ +(\\d+) ");

    private Ceilings() {}

    /** By their names in {@code --ulimit}. One that is unlimited, or that the system does not tell, is left out. */
    static Map<String, Long> ofAgent() {
        var ceilings = new TreeMap<String, Long>();
        try {
            Matcher line = LINE.matcher(Files.readString(Path.of("/proc/self/limits")));
            while (line.find())
                ceilings.put(line.group(1).equals("processes") ? "nproc" : "nofile", Long.valueOf(line.group(2)));
            // Podman lowers its own limit to this, and can then give a container no more.
            long pids = Long.parseLong(Files.readAllLines(Path.of("/proc/sys/kernel/pid_max"))
                    .get(0)
                    .strip());
            ceilings.computeIfPresent("nproc", (name, most) -> Math.min(most, pids));
        } catch (IOException absent) {
            return Map.of();
        }
        return ceilings;
    }
}
