package dev.muster.simulation;

import dev.muster.core.Observation;
import dev.muster.core.cluster.HealthTracker;
import dev.muster.model.Key;
import dev.muster.model.Probe;
import dev.muster.model.Profile;
import dev.muster.model.Ref;
import dev.muster.model.Room;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** One life of the collector, which polls the clusters and lets the real {@link HealthTracker} judge them. */
final class Collector {
    final Life life;
    final Uplink uplink;
    private final Simulation world;
    private final String incarnation;
    private final Map<Key, Watch> watches = new HashMap<>();
    private long sequence;

    private static final class Watch {
        final HealthTracker health = new HealthTracker(3);
        final Ref cluster;
        Room reported;

        Watch(Ref cluster) {
            this.cluster = cluster;
        }
    }

    Collector(Simulation world) {
        this.world = world;
        incarnation = "since-" + world.time.millis();
        life = new Life(world.time);
        uplink = new Uplink(world, life, "collector");
    }

    void take(Profile profile) {
        Ref cluster = profile.cluster();
        Watch held = watches.get(cluster.key());
        if (profile.removed()) {
            watches.remove(cluster.key());
        } else if (held != null && held.cluster.equals(cluster)) {
            recheck(cluster);
        } else {
            var watch = new Watch(cluster);
            watches.put(cluster.key(), watch);
            life.after(1, () -> poll(watch));
        }
    }

    void recheck(Ref cluster) {
        Watch watch = watches.get(cluster.key());
        if (watch == null) return;
        watch.health.forgetReported();
        watch.reported = null;
    }

    private void poll(Watch watch) {
        Ref cluster = watch.cluster;
        if (watches.get(cluster.key()) != watch) return;
        life.after(world.time.between(4500, 5500), () -> poll(watch));
        Optional<Probe> probe = world.sites.remote(cluster.name()).poll();
        if (probe.orElse(null) instanceof Probe.Healthy healthy
                && !healthy.room().equals(watch.reported)) {
            watch.reported = healthy.room();
            uplink.report(
                    "room " + cluster.uid(),
                    new Observation.RoomReported(cluster.key(), stamp(cluster), healthy.room()));
        }
        (probe.isPresent() ? watch.health.answered(probe.get()) : watch.health.missed("No answer."))
                .ifPresent(change -> uplink.report(
                        "health " + cluster.uid(),
                        new Observation.HealthReported(
                                cluster.key(), stamp(cluster), change.state(), change.reason())));
    }

    private Observation.Stamp stamp(Ref cluster) {
        return new Observation.Stamp(cluster.uid(), incarnation, ++sequence);
    }
}
