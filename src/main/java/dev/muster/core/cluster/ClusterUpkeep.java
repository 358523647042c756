package dev.muster.core.cluster;

import dev.muster.core.Reply;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Changes;
import dev.muster.core.fleet.Decision;
import dev.muster.core.fleet.Outages;
import dev.muster.core.fleet.Review;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.DrainProgress;
import dev.muster.model.EventType;
import dev.muster.model.Health;
import dev.muster.model.Spelling;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What follows for a cluster from time passing and from its instances. The controller repeats it until nothing changes. */
public final class ClusterUpkeep {
    private ClusterUpkeep() {}

    public static Review review(Situation situation, Cluster cluster) {
        int instances = situation.fleet().instancesOn(cluster).size();
        ClusterStatus status = cluster.status();
        if (status.deleting() && instances == 0 && !Builds.hasMachines(cluster))
            return Review.of(Unregistration.finish(situation, cluster));
        List<Change> building = Builds.review(situation, cluster);
        if (!building.isEmpty()) return new Review(building, null);
        status = status.withAllocation(situation.fleet().reservedOn(cluster), instances);
        if (status.twinOf() != null) status = ClusterNews.withTwin(situation, cluster, status);
        DrainProgress drain = Cordons.progress(situation, cluster);
        status = status.withDrain(drain);
        if (drain != null
                && drain.remaining() == 0
                && cluster.status().drain() != null
                && cluster.status().drain().remaining() > 0) {
            return Review.of(new Changes()
                    .save(
                            cluster.withStatus(status),
                            EventType.CLUSTER_DRAINED,
                            "Drained of " + Spelling.count(drain.total(), "instance") + "."));
        }
        if (!status.equals(cluster.status())) return new Review(Transition.of(situation, cluster, status), null);
        return status.health().state().isOut() ? failOver(situation, cluster) : listen(situation, cluster);
    }

    /** The operator says that the unreachable clusters are really gone. */
    public static Decision resumeFailover(Situation situation) {
        var changes = new Changes();
        if (!situation.outages().held())
            return Decision.of(changes, Reply.Effect.UNCHANGED, null, List.of("Failover is not held."));
        for (String uid : situation.outages().suspects()) {
            situation
                    .fleet()
                    .cluster(uid)
                    .ifPresent(
                            cluster -> markFailedOver(changes, cluster, "Given up on, because failover was resumed."));
        }
        return Decision.of(changes, Reply.Effect.CHANGED, null);
    }

    private static Review failOver(Situation situation, Cluster cluster) {
        Outages.Outage outage = situation.outages().of(cluster, null);
        if (cluster.status().health().failedOver() || outage == null || outage.countsFrom() == null)
            return Review.NOTHING;
        Duration delay = situation.policy().failover().after();
        Instant due = outage.countsFrom().plus(delay);
        if (due.isAfter(situation.now())) return Review.againAt(due);
        var changes = new Changes();
        markFailedOver(changes, cluster, "Out for the failover delay of " + Spelling.of(delay) + ".");
        return Review.of(changes);
    }

    private static Review listen(Situation situation, Cluster cluster) {
        Duration heartbeat = cluster.spec().heartbeat();
        boolean listening = situation.policy().reportsOnItself(cluster)
                && cluster.status().health().state() == Health.State.READY;
        if (heartbeat == null || !listening) return Review.NOTHING;
        Instant due = situation.outages().silentSince(cluster).plus(heartbeat);
        if (due.isAfter(situation.now())) return Review.againAt(due);
        String reason = "No report came within its heartbeat of %s. It is Ready again when it reports that."
                .formatted(Spelling.of(heartbeat));
        return new Review(ClusterNews.health(situation, cluster, Health.State.UNREACHABLE, reason), null);
    }

    private static void markFailedOver(Changes changes, Cluster cluster, String message) {
        Health health = cluster.status().health();
        var failedOver = new Health(health.state(), health.reason(), health.since(), true);
        changes.save(
                cluster.withStatus(cluster.status().withHealth(failedOver)), EventType.CLUSTER_FAILED_OVER, message);
    }
}
