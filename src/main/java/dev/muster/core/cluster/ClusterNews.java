package dev.muster.core.cluster;

import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Delivery;
import dev.muster.model.Health;
import dev.muster.model.Ref;
import dev.muster.model.Room;
import java.util.List;

/** What reports about a cluster change. One that says nothing new changes nothing. */
public final class ClusterNews {
    private static final int LONGEST_REASON = 1000;

    private ClusterNews() {}

    public static List<Change> profileAccepted(Situation situation, Cluster cluster, long revision) {
        ClusterStatus status = cluster.status();
        if (revision != status.delivery().revision()) return List.of();
        status = status.withDelivery(new Delivery(revision, Delivery.State.ACCEPTED, "", true));
        if (situation.policy().reportsOnItself(cluster) && status.health().state() == Health.State.UNKNOWN) {
            status = status.withHealth(new Health(Health.State.READY, "", situation.now(), false));
        }
        return Transition.of(cluster, status);
    }

    /** A profile that was accepted once is only being sent again, and a failure of that is no fault of the cluster. */
    public static List<Change> profileFailed(Cluster cluster, long revision, String error) {
        Delivery delivery = cluster.status().delivery();
        if (revision != delivery.revision() || delivery.state() == Delivery.State.ACCEPTED) return List.of();
        return Transition.of(
                cluster,
                cluster.status()
                        .withDelivery(new Delivery(
                                revision, Delivery.State.FAILED, shorten(error), delivery.everAccepted())));
    }

    public static List<Change> removalAccepted(Situation situation, Ref cluster, long revision) {
        boolean awaited = situation
                .fleet()
                .unregistration(cluster.key())
                .filter(profile -> profile.revision() == revision)
                .isPresent();
        return awaited ? List.of(new Change.SettleUnregistration(cluster.key())) : List.of();
    }

    /** Down and unreachable are one outage: going from one to the other does not restart the failover delay. */
    public static List<Change> health(Situation situation, Cluster cluster, Health.State state, String reason) {
        Health before = cluster.status().health();
        if (before.state() == state) return List.of();
        boolean sameOutage = before.state().isOut() && state.isOut();
        var health = new Health(
                state,
                shorten(reason),
                sameOutage ? before.since() : situation.now(),
                sameOutage && before.failedOver());
        return Transition.of(cluster, cluster.status().withHealth(health));
    }

    public static List<Change> room(Cluster cluster, Room room) {
        return Transition.of(cluster, cluster.status().withRoom(room));
    }

    private static String shorten(String reason) {
        return reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "..." : reason;
    }
}
