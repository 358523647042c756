package dev.muster.provider.hosts;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The hosts of one cluster: those that are connected, and those that were not long ago. */
final class Roster {
    static final int MOST_GONE = 1000;

    /** Longer than a reboot takes. The instances of a host that is no longer named count as lost all the same. */
    static final Duration REMEMBERED = Duration.ofMinutes(15);

    private final InstantSource clock;

    /** Since when; the earliest first. */
    private final Map<String, Instant> gone = new LinkedHashMap<>();

    private Attendance last = new Attendance(List.of(), List.of());

    /** The hosts at one moment. Those that are connected are sorted by name. */
    record Attendance(List<Host> connected, List<String> gone) {
        int size() {
            return connected.size() + gone.size();
        }
    }

    Roster(InstantSource clock) {
        this.clock = clock;
    }

    Attendance update(List<Host> hosts) {
        if (hosts.equals(last.connected()) && !forgetOverdue()) return last;
        var byName = new TreeMap<String, Host>();
        hosts.forEach(host -> byName.put(host.name(), host));
        for (Host host : last.connected()) {
            if (!byName.containsKey(host.name())) gone.put(host.name(), clock.instant());
        }
        gone.keySet().removeIf(byName::containsKey);
        forgetOverdue();
        while (gone.size() > MOST_GONE) gone.remove(gone.keySet().iterator().next());
        last = new Attendance(List.copyOf(byName.values()), List.copyOf(gone.keySet()));
        return last;
    }

    private boolean forgetOverdue() {
        if (gone.isEmpty()) return false;
        Instant limit = clock.instant().minus(REMEMBERED);
        return gone.values().removeIf(since -> !since.isAfter(limit));
    }
}
