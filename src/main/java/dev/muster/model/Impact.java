package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What would follow from a {@link Supposition}, once every failover delay has passed. Each list is cut at the limit that
 * was asked for, with the worst or largest first.
 *
 * @param revision that of the fleet which was copied
 * @param complete false if time ran out, and then it does not count as survivable
 * @param moves summed over the workloads
 * @param changes the starts and stops that are no move
 * @param interrupted workloads that would have no ready replica for a while, and then come back
 */
public record Impact(
        long revision,
        boolean survivable,
        String verdict,
        boolean complete,
        boolean failoverHeld,
        Totals totals,
        Cost cost,
        @AlwaysShown List<Struck> lost,
        @AlwaysShown List<Struck> drained,
        @AlwaysShown List<Move> moves,
        @AlwaysShown List<WorkloadMove> workloadMoves,
        @AlwaysShown List<Change> changes,
        @AlwaysShown List<Unplaced> unplaced,
        @AlwaysShown List<Key> interrupted,
        @AlwaysShown List<Stoppage> applications,
        @AlwaysShown List<Applied.Item> refused,
        @AlwaysShown List<String> warnings) {

    /**
     * From {@code moves} on, the full lengths of the lists.
     *
     * @param displaced the instances on the lost and the drained clusters
     * @param missing replicas, but for those that are tolerated
     */
    public record Totals(
            int lostClusters,
            int drainedClusters,
            int displaced,
            int moved,
            int started,
            int stopped,
            int missing,
            int moves,
            int workloadMoves,
            int changes,
            int unplaced,
            int interrupted,
            int applications,
            int refused) {}

    /** For an hour: the cores of the instances that run, at their clusters' prices. */
    public record Cost(double before, double after) {
        @Derived
        public double change() {
            return rounded(after - before);
        }

        /** Sums of prices carry noise in their last digits. Adding zero takes the sign off a zero. */
        public static double rounded(double amount) {
            return Math.rint(amount * 1e6) / 1e6 + 0.0;
        }
    }

    /** A cluster that is lost or drained, with the instances that it has then. */
    public record Struck(String namespace, String name, int instances) {}

    public record Move(Key from, Key to, int count) {}

    public record WorkloadMove(String namespace, String workload, Key from, Key to, int count) {}

    public record Change(String namespace, String workload, Key cluster, int started, int stopped) {}

    /**
     * A workload that would be worse off.
     *
     * @param missing the replicas that would not be ready, could not leave a drained cluster, or would be drained away to the last
     * @param tolerated whether it runs on each cluster or node, and lacks only the replicas of those that are out
     */
    public record Unplaced(
            String namespace,
            String workload,
            int wanted,
            int ready,
            int missing,
            boolean tolerated,
            @Nullable WaitCode code,
            String reason) {}

    /**
     * An application that would stop, in part or whole.
     *
     * @param stoppedParts those that Muster would stop, as by a termination behaviour
     */
    public record Stoppage(
            String namespace,
            String name,
            PartPhase phase,
            boolean recovers,
            @AlwaysShown List<String> stoppedParts,
            String reason) {}
}
