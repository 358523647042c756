package dev.muster.core.workload;

import dev.muster.core.fleet.Outages;
import dev.muster.core.fleet.Review;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Shape;
import dev.muster.model.Cluster;
import dev.muster.model.Failover;
import dev.muster.model.Instance;
import dev.muster.model.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A workload's instances, sorted into slots and judged at one moment.
 *
 * @param slots by index
 * @param nextFailover when the first delay that is still running ends
 */
record Roster(
        Situation situation,
        Workload workload,
        Shape shape,
        List<Slot> slots,
        @Nullable Instant nextFailover) {
    /** The workload need not be stored, so a change can be judged before it is made. */
    static Roster of(Situation situation, Workload workload) {
        Shape shape = Shape.of(workload);
        Failover failover = workload.spec().failover();
        Duration delay = Objects.requireNonNullElse(
                failover.after(), situation.policy().failover().after());
        var byIndex = new TreeMap<Integer, List<Member>>();
        Instant next = null;
        for (Instance instance : situation.fleet().instancesOf(workload)) {
            Cluster cluster = situation.fleet().clusterOf(instance);
            Outages.Outage outage =
                    situation.outages().of(cluster, instance.spec().node());
            Instant due = outage == null || outage.countsFrom() == null || failover.mode() != Failover.Mode.REPLACE
                    ? null
                    : outage.countsFrom().plus(delay);
            boolean overdue = due != null && !due.isAfter(situation.now());
            if (!overdue) next = Review.earlier(next, due);
            byIndex.computeIfAbsent(instance.spec().index(), index -> new ArrayList<>(1))
                    .add(new Member(instance, outage, overdue, flawOf(instance, cluster, workload, shape)));
        }
        var slots = new ArrayList<Slot>(byIndex.size());
        byIndex.forEach((index, members) -> slots.add(Slot.of(index, members)));
        return new Roster(situation, workload, shape, slots, next);
    }

    List<Slot> filled() {
        return slots.stream().filter(Slot::isFilled).toList();
    }

    Failover.Mode mode() {
        return workload.spec().failover().mode();
    }

    /** Whether two instances of one index must never run at once. */
    boolean isExclusive() {
        return mode() != Failover.Mode.REPLACE;
    }

    private static Member.@Nullable Flaw flawOf(Instance instance, Cluster cluster, Workload workload, Shape shape) {
        boolean outdated = instance.spec().version() != workload.status().version();
        // A pinned instance stays whatever becomes of its cluster, and can still be updated there.
        if (outdated && workload.spec().failover().mode() == Failover.Mode.NEVER) return Member.Flaw.OUTDATED;
        if (cluster.status().deleting()) return Member.Flaw.CLUSTER_LEAVING;
        if (Constraints.broken(shape, cluster) != null) return Member.Flaw.MISPLACED;
        return outdated ? Member.Flaw.OUTDATED : null;
    }
}
