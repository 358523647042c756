package dev.muster.core.workload;

import dev.muster.core.fleet.Outages;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * An instance as its workload sees it now.
 *
 * @param overdue whether its outage has outlasted the failover delay of a workload that replaces instances
 * @param flaw why it should give way to another, even if it is healthy
 */
record Member(
        Instance instance,
        Outages.@Nullable Outage outage,
        boolean overdue,
        @Nullable Flaw flaw) {
    /** A cluster restarts an instance by itself. After this many crashes in a row, another cluster is tried. */
    static final int CRASHES_BEFORE_MOVE = 3;

    /** The best first: the one that its slot should end up with. */
    static final Comparator<Member> PREFERENCE = Comparator.comparing((Member member) -> !member.isSound())
            .thenComparing(member -> !member.isSound() && !member.inContact())
            .thenComparing(Member::isCrashing)
            .thenComparing(Member::progress, Comparator.reverseOrder())
            .thenComparing(member -> member.instance().uid());

    enum Flaw {
        CLUSTER_LEAVING("its cluster is being deleted"),
        MISPLACED("its cluster no longer meets the placement"),
        OUTDATED("the workload has a new version");

        final String why;

        Flaw(String why) {
            this.why = why;
        }
    }

    InstancePhase phase() {
        return instance.status().phase();
    }

    boolean inContact() {
        return outage == null;
    }

    /** Whether it has been told to stop, for good. */
    boolean isLeaving() {
        return phase() == InstancePhase.STOPPING || instance.status().released();
    }

    boolean isReady() {
        return phase() == InstancePhase.RUNNING && instance.status().passing() && inContact();
    }

    boolean isCrashing() {
        return inContact() && !isReady() && instance.status().crashes() >= CRASHES_BEFORE_MOVE;
    }

    /** Whether its slot can do without a replacement for it. */
    boolean isSound() {
        return flaw == null && !overdue && (inContact() || phase() != InstancePhase.LOST);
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
