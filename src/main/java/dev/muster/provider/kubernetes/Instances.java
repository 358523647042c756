package dev.muster.provider.kubernetes;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.Sighting;
import dev.muster.provider.kubernetes.SetStore.Creation;
import dev.muster.provider.kubernetes.objects.Mark;
import dev.muster.provider.kubernetes.objects.Observer;
import dev.muster.provider.kubernetes.objects.ReplicaSet;
import dev.muster.provider.kubernetes.objects.Snapshot;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One installation's instances on a cluster, for the length of one call. */
record Instances(SetStore store, Observer observer, Snapshot snapshot, Batch batch) {

    /** It speaks for every node, since the API server knows of the pods on a node that is gone, too. */
    Listing listing() {
        List<ReplicaSet> sets = present();
        Set<String> nodes = new HashSet<>(snapshot.nodeNames());
        sets.forEach(set -> Optional.ofNullable(set.berth().node()).ifPresent(nodes::add));
        return new Listing(sets.stream().map(this::sighting).toList(), true, nodes);
    }

    List<Berth> berths() {
        return present().stream().map(ReplicaSet::berth).toList();
    }

    Future<List<Sighting>> start(List<Assignment> assignments) {
        return batch.of(assignments, this::startOne).compose(this::confirmed);
    }

    Future<List<Sighting>> stop(List<Berth> berths) {
        return batch.of(berths, this::stopOne).compose(this::confirmed);
    }

    private Future<Sighting> startOne(Assignment assignment) {
        Berth berth = assignment.berth();
        Optional<ReplicaSet> known = known(berth);
        if (known.isPresent()) return Future.succeededFuture(sighting(known.get()));
        if (assignment.run().container() == null) return fail(berth, "A Kubernetes cluster runs only containers.");
        return store.createRunning(assignment, snapshot)
                .compose(creation -> creation instanceof Creation.Exists exists
                        ? Future.succeededFuture(sighting(exists.set()))
                        : fail(berth, ((Creation.Refused) creation).reason()));
    }

    /** Takes the name if it can, against an earlier start that is still on its way. If that has arrived, it stands. */
    private Future<Sighting> fail(Berth berth, String reason) {
        return store.createStopped(berth)
                .map(creation -> creation instanceof Creation.Exists exists && !snapshot.isOver(exists.set())
                        ? sighting(exists.set())
                        : told(berth.uid(), InstancePhase.FAILED, reason));
    }

    /** Without a stopped ReplicaSet nothing would refuse a late start, so the stop stays open while the cluster will have none. */
    private Future<Sighting> stopOne(Berth berth) {
        Future<Creation> existing = known(berth)
                .map(set -> Future.<Creation>succeededFuture(new Creation.Exists(set)))
                .orElseGet(() -> store.createStopped(berth));
        return existing.compose(creation -> creation instanceof Creation.Exists exists
                ? store.stop(exists.set()).map(this::sighting)
                : Future.failedFuture("Instance %s cannot be marked as stopped. %s"
                        .formatted(berth.instance().name(), ((Creation.Refused) creation).reason())));
    }

    /** The copy of the pods may be a moment behind, so only the server's own list can tell that they are gone. */
    private Future<List<Sighting>> confirmed(List<Sighting> sightings) {
        List<String> gone = sightings.stream()
                .filter(seen -> seen.phase().isFinal())
                .map(Sighting::uid)
                .toList();
        return store.withPods(gone)
                .map(remaining -> sightings.stream()
                        .map(seen -> remaining.contains(Mark.label(seen.uid()))
                                ? told(seen.uid(), InstancePhase.STOPPING, seen.message())
                                : seen)
                        .toList());
    }

    private List<ReplicaSet> present() {
        String installation = Mark.label(store.manifests().installation());
        return snapshot.sets(mark -> mark.installation().equals(installation)).stream()
                .filter(set -> !snapshot.isOver(set))
                .toList();
    }

    private Optional<ReplicaSet> known(Berth berth) {
        return snapshot.set(store.manifests().installation(), berth.uid());
    }

    private Sighting sighting(ReplicaSet set) {
        return observer.sighting(snapshot, set, Instant.now());
    }

    private static Sighting told(String uid, InstancePhase phase, String message) {
        return new Sighting(uid, phase, false, List.of(), null, 0, 0, message);
    }
}
