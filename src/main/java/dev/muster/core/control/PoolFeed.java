package dev.muster.core.control;

import dev.muster.core.fleet.Fleet;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Site;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Keeps each scheduler's copy of its pool current, by sending what changed since the last message. */
final class PoolFeed {
    private final Fleet fleet;
    private final Set<String> changed;
    private final Map<String, String> pooledIn = new HashMap<>();
    private final Map<String, Long> nextSequence = new HashMap<>();

    PoolFeed(Fleet fleet, Set<String> changed) {
        this.fleet = fleet;
        this.changed = changed;
    }

    int backlog() {
        return changed.size();
    }

    /** As of the last message. */
    boolean isInPool(String clusterUid, String scheduler) {
        return scheduler.equals(pooledIn.get(clusterUid));
    }

    /** The next message to this scheduler carries its whole pool. */
    void startOver(String scheduler) {
        nextSequence.remove(scheduler);
    }

    List<Inquiry> inquiries(List<String> schedulers, List<Inquiry.Question> questions) {
        var inquiries = new LinkedHashMap<String, Inquiry>();
        nextSequence.keySet().retainAll(schedulers);
        for (String scheduler : schedulers) {
            long sequence = nextSequence.merge(scheduler, 1L, Long::sum) - 1;
            inquiries.put(
                    scheduler,
                    new Inquiry(
                            scheduler,
                            fleet.scheduler(scheduler).orElseThrow().spec().address(),
                            sequence,
                            new ArrayList<>(),
                            new ArrayList<>(),
                            questions));
            if (sequence > 0) continue;
            fleet.clusters().stream()
                    .filter(cluster -> scheduler.equals(cluster.status().homeScheduler()))
                    .forEach(cluster -> changed.add(cluster.uid()));
        }
        while (!changed.isEmpty()) {
            String uid = Agenda.takeFirst(changed);
            Site site = fleet.site(uid).orElse(null);
            String home = site == null ? null : site.cluster().status().homeScheduler();
            String was = home == null ? pooledIn.remove(uid) : pooledIn.put(uid, home);
            Inquiry left = Objects.equals(was, home) ? null : inquiries.get(was);
            Inquiry joined = inquiries.get(home);
            if (left != null) left.removed().add(uid);
            if (joined != null && site != null) joined.changed().add(site);
        }
        return List.copyOf(inquiries.values());
    }
}
