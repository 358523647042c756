package dev.muster.core.workload;

import dev.muster.model.InstanceStatus;
import dev.muster.model.Resources;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A need for one new instance.
 *
 * @param original the instance that it replaces
 * @param held whether it must wait for what is in its slot to stop
 * @param version what it is to run
 * @param spot where it is tried first, and mostly alone
 */
record Vacancy(
        int index,
        Cause cause,
        @Nullable Member original,
        boolean held,
        int version,
        @Nullable Spot spot) {
    /** The most urgent first. */
    enum Cause {
        OUTAGE,
        MISSING,
        EVICTION,
        UPDATE,
        CRASHES,
        FAILBACK
    }

    static Vacancy missing(int index, boolean held, int version, @Nullable Spot spot) {
        return new Vacancy(index, Cause.MISSING, null, held, version, spot);
    }

    static Vacancy replacing(Slot slot, Cause cause, boolean held, int version, @Nullable Spot spot) {
        return new Vacancy(
                slot.index(), cause, slot.keeper(), held || slot.keeper().isHalted(), version, spot);
    }

    /** Whether the new instance must be on another cluster than its original, though nothing rules that cluster out. */
    boolean leavesItsCluster() {
        return cause == Cause.CRASHES || cause == Cause.FAILBACK || move() != null;
    }

    /** The uid of the one cluster that will do. */
    @Nullable
    String target() {
        InstanceStatus.Move move = move();
        return move == null ? null : move.toClusterUid();
    }

    /** A replica that an operator has stopped stays so, wherever it goes. */
    InstanceStatus firstStatus(Resources borrowed) {
        return held
                ? InstanceStatus.held("Waiting for its predecessor to stop.", borrowed)
                        .withHalt(original != null && original.isHalted() ? InstanceStatus.Halt.STOP : null)
                : InstanceStatus.SCHEDULED;
    }

    /** Reads on from "Placed on CLUSTER". */
    String why() {
        if (original == null) return "";
        String because = switch (cause) {
            case OUTAGE, MISSING ->
                original.outage() == null ? "it was lost" : original.outage().what();
            case EVICTION -> Objects.requireNonNull(original.eviction()).why;
            case UPDATE -> "the workload is at version " + version;
            case CRASHES -> "it keeps crashing";
            case FAILBACK -> Member.Eviction.FAILBACK.why;
        };
        return " in place of " + original.name() + ", because " + because;
    }

    private InstanceStatus.@Nullable Move move() {
        if (cause != Cause.EVICTION || original == null) return null;
        boolean asked = original.eviction() == Member.Eviction.MOVED || original.eviction() == Member.Eviction.FAILBACK;
        return asked ? original.instance().status().move() : null;
    }
}
