package dev.muster.service.controller.delivery;

import dev.muster.bus.meter.Counts;
import dev.muster.bus.meter.Meter;
import dev.muster.bus.meter.Sample;
import dev.muster.core.Observation;
import dev.muster.core.Snapshot;
import dev.muster.model.Cluster;
import dev.muster.model.Delivery;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import dev.muster.model.Resource;
import dev.muster.model.Settings;
import dev.muster.rpc.Peer;
import io.vertx.circuitbreaker.CircuitBreakerState;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every collector supplied. Each member's collector gets all profiles and polls its share of them, so a share moves
 * without the controller. A profile counts as accepted when one has it, and a removal when all have.
 */
public final class Couriers {
    private final Vertx vertx;
    private final Settings settings;

    private final Consumer<Observation> outcomes;

    /** Of the collector of a server that runs alone, or of another program. */
    private final @Nullable ProfileCourier sole;

    private final Map<String, ProfileCourier> ofMembers = new HashMap<>();
    private final Map<Key, Profile> undelivered = new LinkedHashMap<>();
    private final Map<Key, Profile> delivered = new LinkedHashMap<>();

    /** For each removal, the collectors that have not accepted it. */
    private final Map<Key, Set<String>> awaited = new HashMap<>();

    /** Without a sole collector, the members' are used. */
    public Couriers(Vertx vertx, Settings settings, @Nullable Peer sole, Consumer<Observation> outcomes) {
        this.vertx = vertx;
        this.settings = settings;

        this.outcomes = outcomes;
        this.sole = sole == null ? null : new ProfileCourier(vertx, settings, sole, outcomes);
    }

    public Future<?> start() {
        return sole == null ? Future.succeededFuture() : sole.start();
    }

    /** Replaces all that is known, and lets go of the members' collectors. */
    public void reset(Snapshot snapshot) {
        regroup(Map.of());
        undelivered.clear();
        delivered.clear();
        awaited.clear();
        var waiting = new ArrayList<>(snapshot.unregistrations());
        var accepted = new ArrayList<Profile>();
        for (Resource resource : snapshot.resources()) {
            if (resource instanceof Cluster cluster)
                (cluster.status().delivery().state() == Delivery.State.ACCEPTED ? accepted : waiting)
                        .add(cluster.profile());
        }
        if (sole != null) {
            sole.reset(waiting, accepted);
            return;
        }
        accepted.forEach(profile -> delivered.put(profile.cluster().key(), profile));
        waiting.stream().sorted(Comparator.comparingLong(Profile::revision)).forEach(this::deliver);
    }

    /** Takes the members that run a collector, each by a word that changes when it has lost its profiles. */
    public void regroup(Map<String, String> collectors) {
        if (sole != null) return;
        for (String life : List.copyOf(ofMembers.keySet())) {
            if (!collectors.containsKey(life))
                Objects.requireNonNull(ofMembers.remove(life)).close();
        }
        collectors.forEach((life, member) -> {
            if (ofMembers.containsKey(life)) return;
            var courier = new ProfileCourier(vertx, settings, member, outcome -> heard(life, outcome));
            ofMembers.put(life, courier);
            courier.reset(List.copyOf(undelivered.values()), List.copyOf(delivered.values()));
            awaited.values().forEach(lives -> lives.add(life));
        });
        for (Key cluster : List.copyOf(awaited.keySet())) {
            awaited.getOrDefault(cluster, new HashSet<>()).retainAll(ofMembers.keySet());
            if (!collectors.isEmpty()) settleRemoval(cluster);
        }
    }

    public void deliver(Profile profile) {
        if (sole != null) {
            sole.deliver(profile);
            return;
        }
        Key cluster = profile.cluster().key();
        Profile known = undelivered.containsKey(cluster) ? undelivered.get(cluster) : delivered.get(cluster);
        if (known == null || known.revision() < profile.revision()) {
            delivered.remove(cluster);
            undelivered.put(cluster, profile);
            if (profile.removed()) awaited.put(cluster, new HashSet<>(ofMembers.keySet()));
            else awaited.remove(cluster);
        }
        ofMembers.values().forEach(courier -> courier.deliver(profile));
    }

    public void sample(List<Sample> samples) {
        var states = new ArrayList<CircuitBreakerState>();
        if (sole != null) states.addAll(sole.breakers());
        ofMembers.values().forEach(courier -> states.addAll(courier.breakers()));
        var breakers = new Counts<>(CircuitBreakerState.class);
        states.forEach(breakers::add);
        samples.addAll(breakers.as(Meter.BREAKERS));
        samples.add(Meter.QUEUE_DEPTH.at(states.size(), "profiles"));
    }

    public Future<?> close() {
        regroup(Map.of());
        return sole == null ? Future.succeededFuture() : sole.close();
    }

    private void heard(String life, Observation outcome) {
        if (outcome instanceof Observation.ProfileAccepted accepted) {
            Key cluster = accepted.cluster().key();
            Profile sent = undelivered.get(cluster);
            if (sent != null && sent.revision() == accepted.revision()) {
                if (sent.removed()) {
                    Objects.requireNonNull(awaited.get(cluster)).remove(life);
                    settleRemoval(cluster);
                    return;
                }
                delivered.put(cluster, undelivered.remove(cluster));
            }
        }
        outcomes.accept(outcome);
    }

    private void settleRemoval(Key cluster) {
        if (!awaited.remove(cluster, Set.of())) return;
        Profile removal = Objects.requireNonNull(undelivered.remove(cluster));
        outcomes.accept(new Observation.ProfileAccepted(removal.cluster(), removal.revision()));
    }
}
