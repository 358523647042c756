package dev.muster.core.workload;

import dev.muster.core.fleet.Outages;
import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceStatus;
import java.time.Instant;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * An instance as its workload sees it now.
 *
 * @param due when the failover delay ends, while that is running
 * @param overdue whether its outage has outlasted the failover delay of a workload that replaces instances
 * @param outdated whether it runs another version than the current one
 * @param eviction why it must leave its place, even if it is healthy
 */
record Member(
        Instance instance,
        Cluster cluster,
        Outages.@Nullable Outage outage,
        @Nullable Instant due,
        boolean overdue,
        boolean outdated,
        @Nullable Eviction eviction) {
    /** A cluster restarts an instance by itself. After this many crashes in a row, another cluster is tried. */
    static final int CRASHES_BEFORE_MOVE = 3;

    /** The best first: the one that its slot should end up with. */
    static final Comparator<Member> PREFERENCE = Comparator.comparing(Member::standing)
            .thenComparing(Member::isCrashing)
            .thenComparing(Member::progress, Comparator.reverseOrder())
            .thenComparing(member -> member.instance().uid());

    /** What stands against an instance, the least first. */
    enum Standing {
        SOUND,
        OUTDATED,
        EVICTED,
        ABSENT
    }

    enum Eviction {
        CLUSTER_LEAVING("its cluster is being deleted"),
        DRAINED("its place is being drained"),
        UNWELCOME("its cluster's sharedWith or hostAccess no longer names the namespace"),
        MISPLACED("its cluster no longer meets the placement"),
        CROWDED("its place is over a max of spread or tiers"),
        MOVED("it was asked to move"),
        FAILBACK("a better cluster is healthy");

        final String why;

        Eviction(String why) {
            this.why = why;
        }
    }

    InstancePhase phase() {
        return instance.status().phase();
    }

    String name() {
        return instance.metadata().name();
    }

    boolean inContact() {
        return outage == null;
    }

    /** Whether it has been told to stop, for good. */
    boolean isLeaving() {
        return instance.isDismissed() || instance.status().released();
    }

    /** Whether an operator wants its replica not to run. */
    boolean isHalted() {
        return instance.status().halt() == InstanceStatus.Halt.STOP;
    }

    boolean isReady() {
        return phase() == InstancePhase.RUNNING && instance.status().passing() && inContact();
    }

    boolean isCrashing() {
        return inContact()
                && !isReady()
                && instance.status().halt() == null
                && instance.status().crashes() >= CRASHES_BEFORE_MOVE;
    }

    Standing standing() {
        if (overdue || (!inContact() && phase() == InstancePhase.LOST)) return Standing.ABSENT;
        if (eviction != null) return Standing.EVICTED;
        return outdated ? Standing.OUTDATED : Standing.SOUND;
    }

    Member crowded() {
        return new Member(instance, cluster, outage, due, overdue, outdated, Eviction.CROWDED);
    }

    /** Ranks one that is back from an outage above a replacement that has not started, which cancels that move. */
    private int progress() {
        if (isReady()) return 5;
        if (!inContact()) return 0;
        return switch (phase()) {
            case STARTING, RUNNING -> 4;
            case LOST -> 3;
            case SCHEDULED -> 2;
            default -> 1;
        };
    }
}
