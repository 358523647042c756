package dev.muster.core.control;

import dev.muster.core.Snapshot;
import dev.muster.core.cluster.Schedulers;
import dev.muster.core.fleet.Change;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Gauges;
import dev.muster.core.fleet.Homes;
import dev.muster.core.fleet.Ids;
import dev.muster.core.fleet.Outages;
import dev.muster.core.fleet.Policy;
import dev.muster.core.fleet.Situation;
import dev.muster.model.Cluster;
import dev.muster.model.Event;
import dev.muster.model.Instance;
import dev.muster.model.Metadata;
import dev.muster.model.Namespace;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import dev.muster.model.Sighting;
import dev.muster.model.Spelling;
import dev.muster.model.Volume;
import dev.muster.model.Workload;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies changes: to the fleet, to the open batch, and to the agenda of what they may affect. */
final class Ledger {
    private static final Principal MUSTER = Principal.unrestricted(Event.MUSTER);

    private final Fleet fleet;
    private final Outages outages;
    private final Gauges gauges = new Gauges();
    private final Homes homes;
    private final Policy policy;
    private final Ids ids;
    private final Agenda agenda;
    private final Orders orders;
    private OpenBatch batch = new OpenBatch();
    private final Set<String> afresh = new LinkedHashSet<>();
    private boolean schedulersChanged = true;
    private Instant now;

    Ledger(Snapshot snapshot, Policy policy, long seed, Instant now) {
        this.policy = policy;
        this.now = now;
        fleet = new Fleet(snapshot);
        outages = new Outages(now);
        fleet.clusters().forEach(cluster -> outages.track(null, cluster, now));
        ids = new Ids(seed);
        agenda = new Agenda(fleet);
        homes = new Homes(policy.dispatchers());
        orders = new Orders(fleet, policy, homes);
        afresh.addAll(policy.dispatchers());
        if (fleet.schedulers().isEmpty()) save(Schedulers.first(situation()));
        homes.setSchedulers(fleet.schedulers());
    }

    Situation situation() {
        return new Situation(fleet, outages, gauges, homes, policy, ids, now);
    }

    Fleet fleet() {
        return fleet;
    }

    Agenda agenda() {
        return agenda;
    }

    OpenBatch batch() {
        return batch;
    }

    /** Time never runs backwards here, whatever the clock does. */
    void advanceTo(Instant time) {
        if (time.isAfter(now)) now = time;
    }

    void resendOrders(String dispatcher) {
        afresh.add(dispatcher);
    }

    void assumeOrdersKnown() {
        afresh.clear();
    }

    void echo(Cluster cluster, Sighting taken) {
        orders.echo(cluster, taken, batch::order);
    }

    Batch closeBatch() {
        if (!afresh.isEmpty()) {
            batch.dropOrders(afresh);
            orders.all(afresh, batch::order);
        }
        Batch closed = batch.close(
                fleet.summary(outages.hold()),
                Set.copyOf(afresh),
                schedulersChanged ? List.copyOf(fleet.schedulers()) : null);
        schedulersChanged = false;
        batch = new OpenBatch();
        afresh.clear();
        return closed;
    }

    void apply(List<Change> changes) {
        apply(changes, MUSTER);
    }

    void apply(List<Change> changes, Principal asker) {
        for (Change change : changes) {
            if (change instanceof Change.Note note) batch.add(eventOf(note, actorOf(note, asker)));
        }
        for (Change change : changes) {
            if (change instanceof Change.Save save) {
                save(save.resource().withMetadata(save.resource().metadata().withRevision(fleet.revision())));
            } else if (change instanceof Change.Remove remove) {
                Resource before = Objects.requireNonNull(fleet.remove(remove.resource()));
                batch.remove(before);
                gauges.forget(before);
                follow(before, null);
            } else if (change instanceof Change.Unregister unregister) {
                fleet.putUnregistration(unregister.profile());
                batch.unregister(unregister.profile());
            } else if (change instanceof Change.SettleUnregistration settle) {
                fleet.removeUnregistration(settle.cluster());
                batch.settleUnregistration(settle.cluster());
            }
        }
    }

    private void save(Resource resource) {
        Resource before = fleet.put(resource);
        batch.save(before, resource);
        follow(before, resource);
    }

    private void follow(@Nullable Resource before, @Nullable Resource after) {
        Resource subject = Objects.requireNonNull(after != null ? after : before);
        switch (subject.kind()) {
            case CLUSTER -> followCluster((Cluster) before, (Cluster) after);
            case NAMESPACE -> agenda.noteNamespace((Namespace) before, (Namespace) after);
            case SCHEDULER -> {
                homes.setSchedulers(fleet.schedulers());
                schedulersChanged |= before == null
                        || after == null
                        || before.metadata().generation() != after.metadata().generation();
            }
            case TOKEN, PROVIDER_CONFIG, SECRET, COMPONENT, GROUP -> {}
            case APPLICATION -> agenda.noteApplication(subject.key(), true);
            case VOLUME -> {
                agenda.workloads.add(((Volume) subject).workloadKey());
                if (after != null) orders.forVolume((Volume) after, batch::order);
            }
            case WORKLOAD -> agenda.noteWorkload((Workload) before, (Workload) after);
            case INSTANCE -> {
                agenda.noteInstance((Instance) before, (Instance) after);
                orders.forInstance((Instance) before, (Instance) after, batch::order);
            }
        }
    }

    private void followCluster(@Nullable Cluster before, @Nullable Cluster after) {
        outages.track(before, after, now);
        homes.track(before, after);
        if (before != null) agenda.revisitTwinsOf(before, after);
        orders.forCluster(before, after, batch::order);
        if (after == null) {
            agenda.noteRemoved(Objects.requireNonNull(before));
            return;
        }
        agenda.noteCluster(before, after);
        if (before == null
                || before.status().delivery().revision()
                        != after.status().delivery().revision()) batch.deliver(after.profile());
    }

    /** What the owner of a cluster does may stop a guest, who is not to learn the names of the owner's tokens. */
    private static String actorOf(Change.Note note, Principal asker) {
        Resource subject = note.subject();
        boolean foreign = subject != null
                && subject.kind().namespaced()
                && asker.role().isForNamespaces()
                && !asker.has(subject.metadata().namespace());
        return foreign ? Event.MUSTER : asker.name();
    }

    private Event eventOf(Change.Note note, String actor) {
        Resource subject = note.subject();
        long revision = fleet.nextRevision();
        if (subject == null)
            return new Event(
                    revision, now, note.type(), null, null, null, null, actor, note.message(), Event.Data.NONE);
        String phase = Spelling.of(subject.phase());
        Event.Data data = note.data() != null
                ? note.data()
                : subject instanceof Instance instance
                        ? new Event.Data(
                                phase,
                                instance.status().ready(),
                                instance.spec().workload(),
                                instance.spec().cluster(),
                                instance.spec().clusterNamespace())
                        : new Event.Data(phase, null, null, null, null);
        Metadata metadata = subject.metadata();
        return new Event(
                revision,
                now,
                note.type(),
                subject.kind(),
                subject.kind().namespaced() ? metadata.namespace() : null,
                metadata.name(),
                metadata.uid(),
                actor,
                note.message(),
                data);
    }
}
