package dev.muster.simulation;

import dev.muster.core.Observation;
import dev.muster.model.Sighting;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A part's reports on their way to the controller. The latest about each subject is sent until it is acknowledged. The
 * network loses messages, and delivers copies long after, when newer ones have passed and their sender may be dead.
 */
final class Uplink {
    private static final int TIMEOUT_MILLIS = 2000;

    private final Simulation world;
    private final Life life;
    private final String name;
    private final Map<String, Observation> waiting = new LinkedHashMap<>();
    private Map<String, Observation> inFlight;
    private long cutUntil;

    Uplink(Simulation world, Life life, String name) {
        this.world = world;
        this.life = life;
        this.name = name;
    }

    void report(String subject, Observation observation) {
        waiting.put(subject, observation);
        life.after(1, this::send);
    }

    void cutFor(long millis) {
        cutUntil = world.time.millis() + millis;
    }

    boolean isCut() {
        return world.time.millis() < cutUntil;
    }

    private void send() {
        if (inFlight != null || waiting.isEmpty()) return;
        var message = new LinkedHashMap<>(waiting);
        inFlight = message;
        List<Observation> news = List.copyOf(message.values());
        life.after(TIMEOUT_MILLIS, () -> end(message, false));
        if (isCut() || world.faults.strikes(Fault.REPORT_LOST, name)) return;
        boolean overtaken = world.faults.strikes(Fault.REPORT_OVERTAKEN, name);
        if (overtaken || world.faults.strikes(Fault.REPORT_REPEATED, name))
            world.time.after(world.time.between(TIMEOUT_MILLIS, 40_000), () -> {
                world.time.note(
                        name,
                        () -> "an old report arrives: "
                                + news.stream().map(Uplink::describe).toList());
                world.term.observe(news, () -> {});
            });
        if (!overtaken)
            world.time.after(
                    world.time.between(1, 10),
                    () -> world.term.observe(news, () -> life.after(1, () -> end(message, true))));
    }

    private void end(Map<String, Observation> message, boolean acknowledged) {
        if (inFlight != message) return;
        inFlight = null;
        if (acknowledged)
            message.forEach((subject, sent) ->
                    waiting.computeIfPresent(subject, (same, latest) -> latest == sent ? null : latest));
        send();
    }

    private static String describe(Observation observation) {
        if (observation instanceof Observation.HealthReported health) return health.cluster() + " is " + health.state();
        if (observation instanceof Observation.RoomReported room) return "the room of " + room.cluster();
        if (observation instanceof Observation.InstancesSeen seen) {
            Sighting sighting = seen.sightings().get(0);
            // An instance's name ends as its uid begins.
            return sighting.uid().substring(0, 6) + " is " + sighting.phase() + (sighting.ready() ? " and ready" : "");
        }
        return observation.getClass().getSimpleName();
    }
}
