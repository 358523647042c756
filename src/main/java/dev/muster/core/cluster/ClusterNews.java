package dev.muster.core.cluster;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterReport;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Delivery;
import dev.muster.model.Feature;
import dev.muster.model.Health;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import java.util.List;
import java.util.Objects;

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
        return Transition.of(situation, cluster, status);
    }

    /** A profile that was accepted once is only being sent again, and a failure of that is no fault of the cluster. */
    public static List<Change> profileFailed(Situation situation, Cluster cluster, long revision, String error) {
        Delivery delivery = cluster.status().delivery();
        if (revision != delivery.revision() || delivery.state() == Delivery.State.ACCEPTED) return List.of();
        return Transition.of(
                situation,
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
        return Transition.of(
                situation, cluster, cluster.status().withHealth(healthAfter(situation, cluster, state, reason)));
    }

    public static Decision report(Situation situation, Cluster cluster, ClusterReport report) {
        if (!situation.policy().reportsOnItself(cluster)) {
            return Decision.conflict(
                    "Cluster %s is polled through provider %s."
                            .formatted(cluster.key(), cluster.status().provider()),
                    "Report only on clusters with provider external.");
        }
        ClusterStatus status = cluster.status();
        if (report.health() != null)
            status = status.withHealth(healthAfter(situation, cluster, report.health(), report.reason()));
        Room room = report.room();
        if (room != null) status = withTwin(situation, cluster, status.withRoom(completed(room)));
        var changes = new Changes();
        Cluster after = Transition.record(changes, situation, cluster, cluster.withStatus(status));
        return Decision.of(changes, changes.list().isEmpty() ? Reply.Effect.UNCHANGED : Reply.Effect.CHANGED, after);
    }

    public static List<Change> room(Situation situation, Cluster cluster, Room room) {
        return Transition.of(
                situation,
                cluster,
                withTwin(situation, cluster, cluster.status().withRoom(room)));
    }

    /** Of the registrations of one cluster, the one that showed its identity first stands. */
    static ClusterStatus withTwin(Situation situation, Cluster cluster, ClusterStatus status) {
        String identity = status.room() == null ? null : status.room().identity();
        String first = identity == null
                ? null
                : situation.fleet().clustersWith(identity).stream()
                        .filter(other -> !other.uid().equals(cluster.uid())
                                && other.status().twinOf() == null)
                        .map(other -> other.isOpenTo(cluster.metadata().namespace())
                                ? other.key().toString()
                                : "one of another namespace")
                        .findFirst()
                        .orElse(null);
        return Objects.equals(first, status.twinOf()) ? status : status.withTwin(first);
    }

    /** A cluster that is being built or taken apart is expected to be silent. */
    private static Health healthAfter(Situation situation, Cluster cluster, Health.State state, String reason) {
        ProvisionStatus build = cluster.status().provision();
        if (build != null && !build.isInService() && state != Health.State.READY)
            return following(situation, cluster, Health.State.STARTING, build.isDialled() ? reason : "");
        return following(situation, cluster, state, reason);
    }

    private static Health following(Situation situation, Cluster cluster, Health.State state, String reason) {
        Health before = cluster.status().health();
        if (before.state() == state) return new Health(state, shorten(reason), before.since(), before.failedOver());
        boolean sameOutage = before.state().isOut() && state.isOut();
        return new Health(
                state,
                shorten(reason),
                sameOutage ? before.since() : situation.now(),
                sameOutage && before.failedOver());
    }

    /** Left out, the total is that of the ready nodes, and the cluster runs and supports everything. */
    private static Room completed(Room room) {
        Resources total = room.total().size() > 0
                ? room.total()
                : room.nodes().stream()
                        .filter(Room.Node::ready)
                        .map(Room.Node::total)
                        .reduce(Resources.NONE, Resources::plus);
        return new Room(
                total,
                room.usedByOthers(),
                room.nodes(),
                room.runs().isEmpty() ? List.of(RunKind.values()) : room.runs(),
                room.identity(),
                room.supports().isEmpty() ? Feature.ALL : room.supports());
    }

    private static String shorten(String reason) {
        return reason.length() > LONGEST_REASON ? reason.substring(0, LONGEST_REASON) + "..." : reason;
    }
}
