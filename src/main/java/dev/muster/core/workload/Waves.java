package dev.muster.core.workload;

import dev.muster.core.placement.Constraints;
import dev.muster.model.Cluster;
import dev.muster.model.Key;
import dev.muster.model.Membership;
import dev.muster.model.Rollout;
import dev.muster.model.RolloutStatus;
import dev.muster.model.Where;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** The clusters on which a workload's current version may take the place of older ones now. */
final class Waves {
    private final Predicate<Cluster> open;

    Waves(Roster roster) {
        RolloutStatus status = roster.workload().status().rollout();
        open = roster.workload().gate() != Membership.Gate.OPEN
                        || (status != null && (status.paused() || status.stalled()))
                ? cluster -> false
                : reached(roster);
    }

    boolean isOpen(Cluster cluster) {
        return open.test(cluster);
    }

    /** The clusters of the waves so far, whether or not the rollout is halted. */
    static Predicate<Cluster> reached(Roster roster) {
        RolloutStatus status = roster.workload().status().rollout();
        List<Rollout.Wave> waves = roster.workload().spec().rollout().waves();
        if (status == null || status.wave() >= waves.size()) return cluster -> true;
        List<Key> byName = roster.filled().stream()
                .map(slot -> slot.keeper().cluster().key())
                .distinct()
                .sorted()
                .toList();
        var selectors = new ArrayList<Where>();
        int first = 0;
        for (Rollout.Wave wave : waves.subList(0, status.wave() + 1)) {
            if (wave.where() != null) selectors.add(wave.where());
            if (wave.share() != null)
                first = Math.max(first, Math.min(byName.size(), wave.share().of(byName.size())));
        }
        Set<Key> shared = Set.copyOf(byName.subList(0, first));
        return cluster -> shared.contains(cluster.key())
                || selectors.stream().anyMatch(where -> Constraints.matches(where, cluster));
    }
}
