package dev.muster.simulation;

import dev.muster.core.Observation;
import dev.muster.model.Key;
import dev.muster.model.Profile;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Carries the latest profile of each cluster to the collector, until it is accepted. */
final class Courier {
    private final Map<Key, Profile> latest = new TreeMap<>();
    private final Simulation world;
    private final Life life;
    private final Consumer<Observation> outcomes;

    Courier(Simulation world, Life life, Consumer<Observation> outcomes) {
        this.world = world;
        this.life = life;
        this.outcomes = outcomes;
    }

    void deliver(Profile profile) {
        latest.put(profile.cluster().key(), profile);
        attempt(profile, world.time.between(1, 50));
    }

    void deliverAll() {
        List.copyOf(latest.values()).forEach(this::deliver);
    }

    private void attempt(Profile profile, long delayMillis) {
        life.after(delayMillis, () -> {
            if (!profile.equals(latest.get(profile.cluster().key()))) return;
            if (world.collector.life.isOver()
                    || world.faults.strikes(
                            Fault.PROFILE_FAILS, profile.cluster().name())) {
                outcomes.accept(new Observation.ProfileFailed(profile.cluster(), profile.revision(), "No answer."));
                attempt(profile, world.time.between(1000, 10_000));
            } else {
                world.collector.take(profile);
                outcomes.accept(new Observation.ProfileAccepted(profile.cluster(), profile.revision()));
            }
        });
    }
}
