package dev.muster.core.workload;

import dev.muster.core.fleet.Outages;
import dev.muster.core.fleet.Review;
import dev.muster.core.fleet.Situation;
import dev.muster.core.placement.Constraints;
import dev.muster.core.placement.Headcount;
import dev.muster.core.placement.Presence;
import dev.muster.core.placement.Retreat;
import dev.muster.core.placement.Shape;
import dev.muster.model.Cluster;
import dev.muster.model.Failover;
import dev.muster.model.Instance;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Rollout;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A workload's instances, sorted into slots and judged at one moment.
 *
 * @param shape that of the current version
 * @param slots by index
 * @param filled those of them that have an instance which stays
 * @param nextFailover when the first delay that is still running ends
 */
record Roster(
        Situation situation,
        Workload workload,
        Shape shape,
        List<Slot> slots,
        List<Slot> filled,
        @Nullable Instant nextFailover) {
    /** The workload need not be stored, so a change can be judged before it is made. */
    static Roster of(Situation situation, Workload workload) {
        Shape shape = Shape.of(workload, workload.currentVersion(), Neighbourhood.fences(situation.fleet(), workload));
        var byIndex = new TreeMap<Integer, List<Member>>();
        Instant next = null;
        for (Instance instance : situation.fleet().instancesOf(workload)) {
            Cluster cluster = situation.fleet().clusterOf(instance);
            Outages.Outage outage =
                    situation.outages().of(cluster, instance.spec().node());
            Member.Eviction eviction = evictionOf(situation, instance, cluster, shape);
            Instant due = outage == null ? null : failoverDue(situation, workload, outage, eviction);
            boolean overdue = due != null && !due.isAfter(situation.now());
            if (!overdue) next = Review.earlier(next, due);
            boolean outdated = instance.spec().version() != workload.status().version();
            byIndex.computeIfAbsent(instance.spec().index(), index -> new ArrayList<>(1))
                    .add(new Member(instance, cluster, outage, overdue, outdated, eviction));
        }
        var slots = new ArrayList<Slot>(byIndex.size());
        byIndex.forEach((index, members) -> slots.add(Slot.of(index, members)));
        if (Headcount.hasLimits(shape.placement())) {
            var headcount = new Headcount(shape.placement(), Presence.NONE);
            slots.replaceAll(slot -> withinLimits(slot, headcount));
        }
        return new Roster(
                situation,
                workload,
                shape,
                slots,
                slots.stream().filter(Slot::isFilled).toList(),
                next);
    }

    Failover.Mode mode() {
        return workload.spec().failover().mode();
    }

    /** Whether two instances of one index must never run at once. */
    boolean isExclusive() {
        return mode() != Failover.Mode.REPLACE;
    }

    boolean stopsFirst() {
        return isExclusive() || workload.spec().rollout().order() == Rollout.Order.STOP_FIRST;
    }

    Shape shapeOf(int version) {
        return version == workload.status().version()
                ? shape
                : Shape.of(workload, workload.version(version).orElseThrow(), shape.fences());
    }

    /** Where the replicas are, each counted at the instance that it keeps. */
    Headcount headcount() {
        var headcount = new Headcount(shape.placement(), Presence.NONE);
        filled.forEach(slot -> headcount.add(slot.keeper().cluster()));
        return headcount;
    }

    /** Gives these slots in the order in which they are best given up, and takes each out of the headcount. */
    Retreat<Slot> retreat(List<Slot> among, Headcount headcount) {
        var retreat = new Retreat<Slot>(shape, headcount);
        for (Slot slot : among) {
            Member keeper = slot.keeper();
            retreat.add(
                    slot,
                    keeper.instance().spec().resources(),
                    keeper.cluster(),
                    situation.fleet().reservedOn(keeper.cluster()));
        }
        return retreat;
    }

    int count(Predicate<Slot> test) {
        int count = 0;
        for (Slot slot : filled) {
            if (test.test(slot)) count++;
        }
        return count;
    }

    /** An operator who empties a cluster that is out has said that there is no point in waiting for it. */
    private static @Nullable Instant failoverDue(
            Situation situation, Workload workload, Outages.Outage outage, Member.@Nullable Eviction eviction) {
        Failover failover = workload.spec().failover();
        if (failover.mode() != Failover.Mode.REPLACE) return null;
        if (eviction == Member.Eviction.CLUSTER_LEAVING
                || eviction == Member.Eviction.DRAINED
                || eviction == Member.Eviction.MOVED) return situation.now();
        return outage.countsFrom() == null
                ? null
                : outage.countsFrom()
                        .plus(Objects.requireNonNullElse(
                                failover.after(), situation.policy().failover().after()));
    }

    private static Member.@Nullable Eviction evictionOf(
            Situation situation, Instance instance, Cluster cluster, Shape shape) {
        if (cluster.status().deleting()) return Member.Eviction.CLUSTER_LEAVING;
        if (cluster.status().isDraining(instance.spec().node())) return Member.Eviction.DRAINED;
        if (Constraints.evicting(shape, cluster) != null) return Member.Eviction.MISPLACED;
        InstanceStatus.Move move = instance.status().move();
        if (move == null
                || (move.toClusterUid() != null
                        && situation.fleet().cluster(move.toClusterUid()).isEmpty())) return null;
        return move.failback() ? Member.Eviction.FAILBACK : Member.Eviction.MOVED;
    }

    /** The lowest indexes keep their places when a limit is lowered. */
    private static Slot withinLimits(Slot slot, Headcount headcount) {
        var members = new ArrayList<>(slot.leaving());
        boolean counted = false;
        for (Member member : slot.staying()) {
            boolean claims = !counted && member.eviction() == null && member.standing() != Member.Standing.ABSENT;
            boolean fits = claims && headcount.allows(member.cluster());
            if (fits) headcount.add(member.cluster());
            counted |= fits;
            members.add(claims && !fits ? member.crowded() : member);
        }
        return Slot.of(slot.index(), members);
    }
}
