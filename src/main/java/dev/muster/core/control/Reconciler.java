package dev.muster.core.control;

import dev.muster.core.application.ApplicationUpkeep;
import dev.muster.core.cluster.ClusterUpkeep;
import dev.muster.core.cluster.Schedulers;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Outages;
import dev.muster.core.fleet.Review;
import dev.muster.core.fleet.Situation;
import dev.muster.core.workload.Autoscaler;
import dev.muster.core.workload.Opening;
import dev.muster.core.workload.Quotas;
import dev.muster.core.workload.Retention;
import dev.muster.core.workload.WorkloadUpkeep;
import dev.muster.model.Cluster;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works off the agenda, until every cluster and workload on it is as close to what is wanted as it gets unaided. */
final class Reconciler {
    /** So that a backlog, as after a long stop, is spread over many commits. */
    private static final int EXPIRIES_PER_TICK = 200;

    private final Ledger ledger;
    private final Newsdesk newsdesk;
    private final Waitlist waitlist;
    private final Turns turns;
    private final Sleepers awaitingQuota = new Sleepers();
    private final Sleepers awaitingCluster = new Sleepers();
    private final Alarms<Key> workloadAlarms = new Alarms<>();
    private final Alarms<Key> applicationAlarms = new Alarms<>();
    private final Alarms<String> clusterAlarms = new Alarms<>();
    private Instant nextScaling = Instant.EPOCH;

    Reconciler(Ledger ledger, Newsdesk newsdesk, Waitlist waitlist, Turns turns) {
        this.ledger = ledger;
        this.newsdesk = newsdesk;
        this.waitlist = waitlist;
        this.turns = turns;
    }

    void ringAlarms(Instant now) {
        clusterAlarms.ring(now, ledger.agenda().clusters::add);
        workloadAlarms.ring(now, ledger.agenda().workloads::add);
        applicationAlarms.ring(now, application -> ledger.agenda().noteApplication(application, true));
        if (now.isBefore(nextScaling)) return;
        nextScaling = now.plus(ledger.situation().policy().applications().scalingInterval());
        for (Workload workload : ledger.fleet().autoscaled()) {
            ledger.apply(Autoscaler.review(ledger.situation(), workload));
            if (workload.application() != null) ledger.agenda().applications.add(workload.application());
        }
    }

    void expireFinished() {
        Situation situation = ledger.situation();
        Instant before = situation.now().minus(situation.policy().keepFinished());
        ledger.agenda()
                .finished
                .ring(
                        before,
                        EXPIRIES_PER_TICK,
                        key -> ledger.fleet()
                                .instance(key)
                                .ifPresent(instance -> ledger.apply(Retention.expire(situation, instance))));
    }

    /** Clusters come first, and the hold before either, so that no failover starts on half the news. */
    void drain() {
        Agenda agenda = ledger.agenda();
        while (true) {
            reviewHold();
            if (!agenda.clusters.isEmpty()) {
                reviewCluster(Agenda.takeFirst(agenda.clusters));
            } else if (!agenda.workloads.isEmpty()) {
                while (!agenda.workloads.isEmpty()) settleWorkload(Agenda.takeFirst(agenda.workloads));
            } else if (!agenda.applications.isEmpty()) {
                while (!agenda.applications.isEmpty()) settleApplication(Agenda.takeFirst(agenda.applications));
            } else if (!agenda.grownSites.isEmpty()) {
                agenda.workloads.addAll(waitlist.wake(agenda.grownSites, ledger.fleet()));
                while (!agenda.grownSites.isEmpty())
                    agenda.workloads.addAll(awaitingCluster.wake(Agenda.takeFirst(agenda.grownSites)));
            } else if (!agenda.grownQuotas.isEmpty()) {
                agenda.workloads.addAll(awaitingQuota.wake(Agenda.takeFirst(agenda.grownQuotas)));
            } else if (!agenda.namespaces.isEmpty()) {
                ledger.apply(Quotas.recount(ledger.situation(), Agenda.takeFirst(agenda.namespaces)));
            } else if (!evenHomes()) {
                return;
            }
        }
    }

    void settleWorkload(Key key) {
        reviewHold();
        WorkloadUpkeep upkeep = stepUntilSettled(key);
        Optional<Opening> opening = upkeep == null ? Optional.empty() : upkeep.opening();
        if (opening.isEmpty()) waitlist.forget(key);
        if (upkeep != null) {
            if (upkeep.isOverQuota()) awaitingQuota.add(key.namespace(), key);
            upkeep.awaitedClusters().forEach(cluster -> awaitingCluster.add(cluster, key));
        }
        Review review = upkeep == null ? Review.NOTHING : upkeep.report(waitlist.reason(key));
        ledger.apply(review.changes());
        ledger.agenda().workloads.remove(key);
        workloadAlarms.set(key, review.again());
        if (opening.isPresent() && !waitlist.holds(opening.get().demand()))
            ledger.fleet().workload(key).ifPresent(turns::add);
    }

    private @Nullable WorkloadUpkeep stepUntilSettled(Key key) {
        while (true) {
            Workload workload = ledger.fleet().workload(key).orElse(null);
            if (workload == null) return null;
            // Its application goes first, so that nothing starts through a gate that is about to shut.
            Key application = workload.application();
            if (application != null && ledger.agenda().shakenApplications.contains(application)) {
                settleApplication(application);
                continue;
            }
            var upkeep = new WorkloadUpkeep(ledger.situation(), workload);
            if (upkeep.changes().isEmpty()) return upkeep;
            ledger.apply(upkeep.changes());
        }
    }

    void settleApplication(Key key) {
        Review review;
        do {
            review = ledger.fleet()
                    .library()
                    .application(key)
                    .map(found -> ApplicationUpkeep.review(ledger.situation(), found))
                    .orElse(Review.NOTHING);
            ledger.apply(review.changes());
        } while (!review.changes().isEmpty());
        ledger.agenda().applications.remove(key);
        ledger.agenda().shakenApplications.remove(key);
        applicationAlarms.set(key, review.again());
    }

    void settleCluster(String uid) {
        reviewHold();
        while (ledger.agenda().clusters.remove(uid)) reviewCluster(uid);
    }

    private void reviewCluster(String uid) {
        Optional<Cluster> cluster = ledger.fleet().cluster(uid);
        if (cluster.isEmpty()) newsdesk.forget(uid);
        Review review = cluster.map(found -> ClusterUpkeep.review(ledger.situation(), found))
                .orElse(Review.NOTHING);
        ledger.apply(review.changes());
        clusterAlarms.set(uid, review.again());
    }

    /** Returns whether any cluster moved. */
    private boolean evenHomes() {
        List<Change> moves = ledger.situation().homes().even(ledger.fleet());
        ledger.apply(moves);
        ledger.apply(Schedulers.recount(ledger.situation()));
        return !moves.isEmpty();
    }

    private void reviewHold() {
        Situation situation = ledger.situation();
        Outages outages = situation.outages();
        double holdAbove = situation.policy().failover().holdAbove();
        boolean hold = outages.callsForHold(holdAbove);
        if (hold != outages.held()) {
            outages.setHeld(hold);
            ledger.apply(List.of(
                    hold
                            ? new Change.Note(
                                    EventType.FAILOVER_HELD,
                                    null,
                                    outages.hold().reason())
                            : new Change.Note(EventType.FAILOVER_RESUMED, null, "Failover is no longer held.")));
        }
        for (String uid : outages.spreadHold(holdAbove, situation.now())) {
            ledger.agenda().clusters.add(uid);
            situation.fleet().cluster(uid).ifPresent(ledger.agenda()::revisitWorkloadsOn);
        }
    }
}
