package dev.muster.core.workload;

import dev.muster.core.fleet.Outages;
import dev.muster.core.fleet.Replicas;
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
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A workload's instances, sorted into slots and judged at one moment. Slots that are {@link Slot#isSettled settled}
 * are only counted. It is good until the fleet next changes.
 *
 * @param shape that of the current version
 * @param unsettled by index
 * @param busy those of them that have an instance which stays
 * @param sample one of the settled slots, if there are any
 * @param nextFailover when the first delay that is still running ends
 * @param posts of a workload that runs on each cluster or node
 */
record Roster(
        Situation situation,
        Workload workload,
        Shape shape,
        List<Slot> unsettled,
        List<Slot> busy,
        int settled,
        @Nullable Slot sample,
        @Nullable Instant nextFailover,
        @Nullable Posts posts,
        Failover.Mode mode) {

    /** Besides its instance and that one's cluster, all that decides whether a slot is settled. */
    private record Terms(Shape shape, int version) {}

    /** The workload need not be stored, so a change can be judged before it is made. */
    static Roster of(Situation situation, Workload workload) {
        Shape shape = Shape.of(workload, workload.currentVersion(), Neighbourhood.fences(situation.fleet(), workload));
        Replicas replicas = situation.fleet().replicasOf(workload);
        replicas.judgeBy(new Terms(shape, workload.status().version()));
        // Under a max, each slot depends on all that come before it.
        Headcount limited =
                Headcount.hasLimits(shape.placement()) ? new Headcount(shape.placement(), Presence.NONE) : null;
        var unsettled = new ArrayList<Slot>();
        var busy = new ArrayList<Slot>();
        Instant next = null;
        Failover.Mode mode = workload.spec().failoverMode();
        for (int index = replicas.nextUnsettled(0); index >= 0; index = replicas.nextUnsettled(index + 1)) {
            Slot slot = slot(situation, workload, shape, replicas, index);
            if (limited != null) {
                slot = withinLimits(slot, limited);
            } else if (slot.isSettled()) {
                replicas.settle(index);
                continue;
            }
            unsettled.add(slot);
            if (slot.isFilled()) busy.add(slot);
            next = Review.earlier(next, slot.nextFailover());
            if (slot.has(member -> isPinnedByData(workload, member.instance()))) mode = Failover.Mode.NEVER;
        }
        int settled = replicas.settledCount();
        Slot sample = settled == 0 ? null : slot(situation, workload, shape, replicas, replicas.firstSettled());
        var roster = new Roster(
                situation,
                workload,
                shape,
                unsettled,
                busy,
                settled,
                sample,
                next,
                workload.isEverywhere() ? Posts.of(situation, workload, shape) : null,
                mode);
        assert roster.filled().stream().filter(Slot::isSettled).count() >= settled
                : "A settled slot changed unnoticed.";
        return roster;
    }

    /** How many slots should have an instance now. */
    int wanted() {
        return posts != null ? posts.wanted() : workload.atOnce();
    }

    /** How many slots have an instance which stays. */
    int placed() {
        return busy.size() + settled;
    }

    /** Those slots, by index. This costs as much as the workload is large. */
    List<Slot> filled() {
        if (settled == 0) return busy;
        Replicas replicas = situation.fleet().replicasOf(workload);
        return replicas.indexes()
                .mapToObj(index -> slot(situation, workload, shape, replicas, index))
                .filter(Slot::isFilled)
                .toList();
    }

    private static Slot slot(Situation situation, Workload workload, Shape shape, Replicas replicas, int index) {
        List<Instance> instances = replicas.at(index);
        var members = new ArrayList<Member>(instances.size());
        for (Instance instance : instances) {
            Cluster cluster = situation.fleet().clusterOf(instance);
            Outages.Outage outage =
                    situation.outages().of(cluster, instance.spec().node());
            Member.Eviction eviction = evictionOf(situation, workload, instance, cluster, shape);
            Instant due = outage == null || isPinnedByData(workload, instance)
                    ? null
                    : failoverDue(situation, workload, cluster, outage, eviction);
            boolean overdue = due != null && !due.isAfter(situation.now());
            boolean outdated = instance.spec().version() != workload.status().version();
            members.add(new Member(instance, cluster, outage, overdue ? null : due, overdue, outdated, eviction));
        }
        return Slot.of(index, members);
    }

    /** The default for volumes holds until the last instance that has one is gone, since their removal may be undone. */
    private static boolean isPinnedByData(Workload workload, Instance instance) {
        return instance.spec().volume() != null && workload.spec().failover().mode() == null;
    }

    boolean keepsData() {
        return !workload.spec().run().volumes().isEmpty();
    }

    boolean isJob() {
        return workload.status().job() != null;
    }

    /** Whether two instances of one index must never run at once. */
    boolean isExclusive() {
        return mode() != Failover.Mode.REPLACE;
    }

    boolean stopsFirst() {
        return isExclusive()
                || posts != null
                || keepsData()
                || isJob()
                || workload.spec().rollout().order() == Rollout.Order.STOP_FIRST;
    }

    Shape shapeOf(int version) {
        return version == workload.status().version()
                ? shape
                : Shape.of(workload, workload.version(version).orElseThrow(), shape.fences());
    }

    /** Where the replicas are, each counted at the instance that it keeps. */
    Headcount headcount() {
        var headcount = new Headcount(shape.placement(), Presence.NONE);
        if (headcount.matters())
            filled().forEach(slot -> headcount.add(slot.keeper().cluster()));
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

    /** Of the filled slots. The test must not tell one settled slot from another. */
    int count(Predicate<Slot> test) {
        int count = sample != null && test.test(sample) ? settled : 0;
        for (Slot slot : busy) {
            if (test.test(slot)) count++;
        }
        return count;
    }

    /** An operator who empties a cluster that is out has said that there is no point in waiting for it. */
    private static @Nullable Instant failoverDue(
            Situation situation,
            Workload workload,
            Cluster cluster,
            Outages.Outage outage,
            Member.@Nullable Eviction eviction) {

        boolean mayMove = switch (workload.spec().per()) {
            case FLEET -> true;
            case CLUSTER -> !cluster.status().health().state().isOut();
            case NODE -> false;
        };
        if (!mayMove || workload.spec().failoverMode() != Failover.Mode.REPLACE) return null;
        if (eviction == Member.Eviction.CLUSTER_LEAVING
                || eviction == Member.Eviction.DRAINED
                || eviction == Member.Eviction.MOVED) return situation.now();
        return outage.due(workload.spec().failover(), situation.policy());
    }

    private static Member.@Nullable Eviction evictionOf(
            Situation situation, Workload workload, Instance instance, Cluster cluster, Shape shape) {
        // A job would lose its work, so it finishes where it is.
        if (workload.status().job() == null || instance.isDormant()) {
            if (cluster.status().deleting()) return Member.Eviction.CLUSTER_LEAVING;
            if (cluster.status().isDraining(instance.spec().node())) return Member.Eviction.DRAINED;
            if (Trespass.isOn(situation.fleet(), instance, cluster)) return Member.Eviction.UNWELCOME;
            Shape own = instance.spec().version() == workload.status().version()
                    ? shape
                    : workload.version(instance.spec().version())
                            .map(version -> Shape.of(workload, version, shape.fences()))
                            .orElse(shape);
            if (Constraints.evicting(own, cluster) != null) return Member.Eviction.MISPLACED;
        }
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
