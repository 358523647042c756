package dev.muster.provider.hosts.simulator;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.InstancePhase;
import dev.muster.model.Ref;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the starts of each instance, and remembers the latest stops, so that a late start cannot undo one. */
final class History {
    static final int MOST_STOPS = 100_000;

    private record Id(String clusterUid, String instanceUid) {}

    // Only instances that were made more than once, or lost with their node, are here: the usual one costs nothing.
    private final Map<Id, Integer> earlierStarts = new HashMap<>();
    private final Map<Id, Trace> stops = new LinkedHashMap<>();

    boolean isStopped(Ref cluster, Berth berth) {
        return stops.containsKey(new Id(cluster.uid(), berth.uid()));
    }

    int earlierStarts(Ref cluster, Berth berth) {
        return earlierStarts.getOrDefault(new Id(cluster.uid(), berth.uid()), 0);
    }

    void lost(Ref cluster, Berth berth) {
        earlierStarts.merge(new Id(cluster.uid(), berth.uid()), 1, Integer::sum);
    }

    /** The assignment is that of the copy that was running, if any was. */
    void stopped(Ref cluster, Berth berth, String node, @Nullable Assignment ran) {
        var id = new Id(cluster.uid(), berth.uid());
        Trace before = stops.get(id);
        if (before != null && ran == null) return;
        int starts = Objects.requireNonNullElse(earlierStarts.remove(id), 0)
                + (before == null ? 0 : before.starts())
                + (ran == null ? 0 : 1);
        stops.put(
                id,
                new Trace(
                        cluster,
                        berth.instance(),
                        ran == null ? "" : ran.workload(),
                        ran == null ? 0 : ran.index(),
                        node,
                        InstancePhase.STOPPED,
                        starts));
        if (stops.size() > MOST_STOPS) stops.remove(stops.keySet().iterator().next());
    }

    Stream<Trace> stops() {
        return stops.values().stream();
    }
}
