package dev.muster.agent.process;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * What a process and those that belong to it have used. Times are in the kernel's ticks.
 *
 * @param atTicks when it was taken, counted from the boot like a process's start
 * @param cpuTicks since the process started
 */
public record Footprint(long atTicks, long cpuTicks, long memoryBytes) {
    public static final long TICKS_PER_SECOND = 100;

    /** In one pass over the process table. Leaves out those that have ended, and all where the system does not tell. */
    public static Map<ProcessId, Footprint> of(Collection<ProcessId> leaders) {
        if (!ProcessTable.EXISTS || leaders.isEmpty()) return Map.of();
        List<ProcessTable.Row> rows = ProcessTable.rows();
        long now = Math.round(ProcessTable.uptimeSeconds() * TICKS_PER_SECOND);
        var byId = new HashMap<ProcessId, ProcessTable.Row>();
        var followers = new HashMap<Long, List<ProcessTable.Row>>();
        for (ProcessTable.Row row : rows) {
            byId.put(row.id(), row);
            followers.computeIfAbsent(row.parent(), pid -> new ArrayList<>()).add(row);
            followers.computeIfAbsent(row.session(), pid -> new ArrayList<>()).add(row);
        }
        var footprints = new HashMap<ProcessId, Footprint>();
        for (ProcessId leader : leaders) {
            ProcessTable.Row row = byId.get(leader);
            if (row != null) footprints.put(leader, sum(row, followers, now));
        }
        return footprints;
    }

    /** The processor time used since an earlier one, in thousandths of a core. */
    public long cpuMillisSince(Footprint earlier) {
        // The sum falls when a process ends whose time no other inherits.
        return Math.max(0, cpuTicks - earlier.cpuTicks) * 1000 / Math.max(1, atTicks - earlier.atTicks);
    }

    private static Footprint sum(ProcessTable.Row leader, Map<Long, List<ProcessTable.Row>> followers, long now) {
        var counted = new HashSet<ProcessId>();
        var open = new ArrayDeque<>(List.of(leader));
        long cpu = 0;
        long memory = 0;
        while (!open.isEmpty()) {
            ProcessTable.Row row = open.pop();
            if (!counted.add(row.id())) continue;
            cpu += row.cpuTicks();
            memory += ProcessTable.ownMemory(row.id().pid());
            open.addAll(followers.getOrDefault(row.id().pid(), List.of()));
        }
        return new Footprint(now, cpu, memory);
    }
}
