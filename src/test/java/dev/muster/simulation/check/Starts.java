package dev.muster.simulation.check;

import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Follows the event feed, to see that each instance is let start only in its turn. */
final class Starts {
    private final Promises promises;
    private final Map<String, Set<String>> ready = new HashMap<>();
    /** Those that would be ready, if they were in contact. */
    private final Set<String> away = new HashSet<>();

    private final Set<String> bidden = new HashSet<>();

    Starts(Promises promises) {
        this.promises = promises;
    }

    void check(List<Event> events) {
        for (int i = 0; i < events.size(); i++) {
            Event event = events.get(i);
            if (event.kind() != Kind.INSTANCE) continue;
            follow(event);
            if (event.data().phase().equals("Scheduled") && bidden.add(event.uid()))
                checkTurn(event, events.subList(i, events.size()));
        }
    }

    private void follow(Event event) {
        Set<String> own = readyOf(event.data().workload());
        boolean passed = own.remove(event.uid()) || away.remove(event.uid());
        if (event.type() == EventType.INSTANCE_ABANDONED
                || !event.data().phase().equals("Running")) return;
        if (event.data().ready()) own.add(event.uid());
        else if (event.message().startsWith("Running") ? event.message().startsWith("Running and ready") : passed)
            away.add(event.uid());
    }

    /** When a cluster returns, its instances are ready again at once, though their own events come later in the commit. */
    private void checkTurn(Event start, List<Event> later) {
        promises.waitsFor().getOrDefault(start.data().workload(), Map.of()).forEach((earlier, minimum) -> {
            long serving = readyOf(earlier).size()
                    + later.stream()
                            .filter(event -> away.contains(event.uid())
                                    && event.data().workload().equals(earlier)
                                    && (event.data().ready() || event.type() == EventType.INSTANCE_STOPPING))
                            .map(Event::uid)
                            .distinct()
                            .count();
            if (serving < minimum)
                throw new Violation(
                        Violation.Rule.OUT_OF_ORDER,
                        "%s was let start while %s had %d of %d ready"
                                .formatted(start.name(), earlier, serving, minimum));
        });
    }

    /** The order on record counts for something only if nothing really runs ahead of it. */
    void check(Facts.Copy copy) {
        if (!bidden.contains(copy.uid()))
            throw new Violation(Violation.Rule.STARTED_UNBIDDEN, copy.name() + " runs, and no commit let it start");
    }

    private Set<String> readyOf(String workload) {
        return ready.computeIfAbsent(workload, none -> new HashSet<>());
    }
}
