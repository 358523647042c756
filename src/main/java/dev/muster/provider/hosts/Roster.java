package dev.muster.provider.hosts;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;

/** The hosts of one cluster: those that are connected, and the latest of those that were. */
final class Roster {
    static final int MOST_GONE = 1000;

    private final Set<String> gone = new LinkedHashSet<>();
    private Attendance last = new Attendance(List.of(), List.of());

    /** The hosts at one moment. Those that are connected are sorted by name. */
    record Attendance(List<Host> connected, List<String> gone) {
        int size() {
            return connected.size() + gone.size();
        }
    }

    Attendance update(List<Host> hosts) {
        if (hosts.equals(last.connected())) return last;
        var byName = new TreeMap<String, Host>();
        hosts.forEach(host -> byName.put(host.name(), host));
        for (Host host : last.connected()) {
            if (!byName.containsKey(host.name())) gone.add(host.name());
        }
        gone.removeIf(byName::containsKey);
        while (gone.size() > MOST_GONE) gone.remove(gone.iterator().next());
        last = new Attendance(List.copyOf(byName.values()), List.copyOf(gone));
        return last;
    }
}
