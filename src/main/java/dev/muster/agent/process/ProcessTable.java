package dev.muster.agent.process;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads Linux's {@code /proc}. The JDK's view will not do: it takes a zombie for alive, knows no sessions, and gives
 * start times that move when the clock is set.
 */
final class ProcessTable {
    static final boolean EXISTS = Files.isReadable(Path.of("/proc/self/stat"));

    static final String BOOT = read("sys/kernel/random/boot_id").strip();

    // Positions in /proc/PID/stat, counted from the field after the program's name.
    private static final int STATE = 0;
    private static final int PARENT = 1;
    private static final int SESSION = 3;
    private static final int FIRST_TIME = 11;
    private static final int LAST_TIME = 14;
    private static final int THREADS = 17;
    private static final int STARTED = 19;

    private ProcessTable() {}

    /** The processor time includes that of the children that it has waited for. */
    record Row(ProcessId id, long parent, long session, long cpuTicks) {}

    static Optional<Row> row(long pid) {
        String stat = read(pid + "/stat");
        String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", STARTED + 2);
        if (fields.length <= STARTED) return Optional.empty();
        // A process whose first thread has ended shows as a zombie while its other threads run.
        if ("ZX".contains(fields[STATE]) && Long.parseLong(fields[THREADS]) <= 1) return Optional.empty();
        return Optional.of(new Row(
                new ProcessId(pid, BOOT, Long.parseLong(fields[STARTED])),
                Long.parseLong(fields[PARENT]),
                Long.parseLong(fields[SESSION]),
                Arrays.stream(fields, FIRST_TIME, LAST_TIME + 1)
                        .mapToLong(Long::parseLong)
                        .sum()));
    }

    static double uptimeSeconds() {
        return Double.parseDouble(read("uptime").split(" ", 2)[0]);
    }

    static List<Row> rows() {
        String[] names = new File("/proc").list();
        if (names == null) throw new IllegalStateException("Cannot list the processes in /proc.");
        return Arrays.stream(names)
                .filter(name -> Character.isDigit(name.charAt(0)))
                .flatMap(name -> row(Long.parseLong(name)).stream())
                .toList();
    }

    /** Its value when the process started, or empty. */
    static String variable(long pid, String name) {
        return Arrays.stream(read(pid + "/environ").split("\0"))
                .filter(entry -> entry.startsWith(name + "="))
                .map(entry -> entry.substring(name.length() + 1))
                .findFirst()
                .orElse("");
    }

    /** The memory that would come free without the process: not file pages, and only its share of what it shares. */
    static long ownMemory(long pid) {
        Map<String, Long> shares = Counters.read(Path.of("/proc/" + pid + "/smaps_rollup"));
        if (shares.containsKey("Pss_Anon"))
            return shares.getOrDefault("Pss_Anon", 0L) + shares.getOrDefault("Pss_Shmem", 0L);
        return Counters.read(Path.of("/proc/" + pid + "/status")).getOrDefault("RssAnon", 0L);
    }

    /** Empty for a process that has ended, or that is not ours to read. */
    private static String read(String file) {
        try {
            return new String(Files.readAllBytes(Path.of("/proc", file)), StandardCharsets.ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }
}
