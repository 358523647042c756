package dev.muster.provider.kubernetes;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Feature;
import dev.muster.model.InstancePhase;
import dev.muster.model.Listing;
import dev.muster.model.Plot;
import dev.muster.model.Run;
import dev.muster.model.SecretKey;
import dev.muster.model.Sighting;
import dev.muster.provider.kubernetes.SetStore.Creation;
import dev.muster.provider.kubernetes.objects.Mark;
import dev.muster.provider.kubernetes.objects.Observer;
import dev.muster.provider.kubernetes.objects.Parts;
import dev.muster.provider.kubernetes.objects.ReplicaSet;
import dev.muster.provider.kubernetes.objects.Snapshot;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;

/** One installation's instances on a cluster, for the length of one call. */
record Instances(
        SetStore store, PartStore parts, ClaimStore claims, Observer observer, Snapshot snapshot, Batch batch) {

    /** It speaks for every node, since the API server knows of the pods on a node that is gone, too. */
    Future<Listing> listing() {
        Set<String> nodes = new HashSet<>(snapshot.nodeNames());
        var sets = new LinkedHashMap<String, ReplicaSet>();
        for (ReplicaSet set : present()) {
            Optional.ofNullable(set.berth().node()).ifPresent(nodes::add);
            sets.put(set.uid(), set);
        }
        // A job whose result cannot be had now is shown as it was, and hides no other instance.
        return batch.of(sets.values().stream().filter(launcher()::isUnsettled).toList(), launcher()::settle)
                .otherwise(List.of())
                .map(settled -> {
                    settled.forEach(set -> sets.put(set.uid(), set));
                    return new Listing(
                            sets.values().stream().map(this::sighting).toList(), true, nodes);
                });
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

    Future<List<Plot>> erase(List<Plot> plots) {
        return batch.of(plots, plot -> claims.erase(plot, snapshot).map(gone -> gone ? List.of(plot) : List.<Plot>of()))
                .map(erased -> erased.stream().flatMap(List::stream).toList());
    }

    private Future<Sighting> startOne(Assignment assignment) {
        Berth berth = assignment.berth();
        Optional<ReplicaSet> known = known(berth);
        if (known.isPresent()) return carryOn(assignment, known.get());
        return store.rights().require().compose(supported -> {
            Optional<String> fault = faultOf(assignment, supported);
            if (fault.isPresent()) return fail(berth, fault.get());
            return store.createRunning(
                            assignment,
                            Parts.of(
                                    assignment,
                                    supported,
                                    ThreadLocalRandom.current().nextLong()),
                            snapshot)
                    .compose(creation -> creation instanceof Creation.Exists exists
                            ? carryOn(assignment, exists.set())
                            : fail(berth, ((Creation.Refused) creation).reason()));
        });
    }

    private static Optional<String> faultOf(Assignment assignment, List<Feature> supported) {
        Run run = assignment.run();
        if (run.container() == null) return Optional.of("A Kubernetes cluster runs only containers.");
        List<Feature> lacking = run.features().stream()
                .filter(feature -> !supported.contains(feature))
                .toList();
        if (!lacking.isEmpty())
            return Optional.of("The cluster does not support %s, because Muster lacks the rights. %s"
                    .formatted(String.join(", ", Feature.spell(lacking)), Rights.REMEDY));
        return run.secretKeys().stream()
                .map(SecretKey::path)
                .filter(path -> !assignment.secrets().containsKey(path))
                .findFirst()
                .map(path -> "It came without the value of secret " + path + ".");
    }

    private Future<Sighting> carryOn(Assignment assignment, ReplicaSet set) {
        if (!set.preparing()) return show(set);
        return launcher()
                .launch(assignment, set)
                .map(this::sighting)
                .recover(
                        cause -> cause instanceof Refusal refusal ? abandon(set, refusal) : Future.failedFuture(cause));
    }

    /** A stop or another start may have come first, and then that stands. */
    private Future<Sighting> abandon(ReplicaSet set, Refusal refusal) {
        return store.abandon(set)
                .compose(abandoned -> abandoned.isPresent()
                        ? clearAway(abandoned.get())
                                .map(told(
                                        set.berth().uid(), InstancePhase.FAILED, String.valueOf(refusal.getMessage())))
                        : store.reread(set).compose(now -> now.preparing() ? Future.failedFuture(refusal) : show(now)));
    }

    private Future<Sighting> show(ReplicaSet set) {
        return set.isStopped() ? clearAway(set) : launcher().settle(set).map(this::sighting);
    }

    /** Takes the name if it can, against an earlier start that is still on its way. If that has arrived, it stands. */
    private Future<Sighting> fail(Berth berth, String reason) {
        return store.createStopped(berth).compose(creation -> {
            if (!(creation instanceof Creation.Exists exists) || snapshot.isOver(exists.set()))
                return Future.succeededFuture(told(berth.uid(), InstancePhase.FAILED, reason));
            return exists.set().preparing() ? abandon(exists.set(), new Refusal(reason)) : show(exists.set());
        });
    }

    /** Without a stopped ReplicaSet nothing would refuse a late start, so the stop stays open while the cluster will have none. */
    private Future<Sighting> stopOne(Berth berth) {
        Future<Creation> existing = known(berth)
                .map(set -> Future.<Creation>succeededFuture(new Creation.Exists(set)))
                .orElseGet(() -> store.createStopped(berth));
        return existing.compose(creation -> creation instanceof Creation.Exists exists
                ? store.stop(exists.set()).compose(this::clearAway)
                : Future.failedFuture("Instance %s cannot be marked as stopped. %s"
                        .formatted(berth.instance().name(), ((Creation.Refused) creation).reason())));
    }

    /** Of a stopped instance. Its Services stay until its pod is gone, so that open connections get the grace period too. */
    private Future<Sighting> clearAway(ReplicaSet set) {
        return parts.deleteJob(set)
                .compose(jobGone -> jobGone && snapshot.isOver(set)
                        ? parts.deleteSecretsAndServices(set.parts()).map(sighting(set))
                        : Future.succeededFuture(told(set.berth().uid(), InstancePhase.STOPPING, "")));
    }

    /** The copy of the pods may be a moment behind, so only the server's own list can tell that they are gone. */
    private Future<List<Sighting>> confirmed(List<Sighting> sightings) {
        List<String> gone = sightings.stream()
                .filter(seen -> seen.phase().isFinal() && !seen.hasRun())
                .map(Sighting::uid)
                .toList();
        // A pod that a node has ended for good is only a record.
        return store.podsOf(gone)
                .map(pods -> pods.stream()
                        .filter(pod -> pod.leaving() || !pod.finished())
                        .map(pod -> pod.mark().instance())
                        .collect(Collectors.toSet()))
                .map(remaining -> sightings.stream()
                        .map(seen -> remaining.contains(Mark.label(seen.uid()))
                                ? told(seen.uid(), InstancePhase.STOPPING, seen.message())
                                : seen)
                        .toList());
    }

    private List<ReplicaSet> present() {
        String installation = Mark.label(store.manifests().installation());
        return snapshot.sets(mark -> mark.installation().equals(installation)).stream()
                .filter(set -> !set.preparing() && !snapshot.isOver(set))
                .toList();
    }

    private Optional<ReplicaSet> known(Berth berth) {
        return snapshot.set(store.manifests().installation(), berth.uid());
    }

    private Launcher launcher() {
        return new Launcher(store, parts, claims, snapshot);
    }

    private Sighting sighting(ReplicaSet set) {
        return observer.sighting(snapshot, set, Instant.now());
    }

    private static Sighting told(String uid, InstancePhase phase, String message) {
        return new Sighting(uid, phase, false, List.of(), null, 0, 0, message);
    }
}
