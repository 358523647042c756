package dev.muster.service.dispatcher;

import dev.muster.bus.ControllerBus;
import dev.muster.core.Observation;
import dev.muster.model.Ref;
import dev.muster.model.Sighting;
import io.vertx.core.Vertx;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The news that the controller has not acknowledged. It holds only the latest sighting of each instance, so however
 * long the controller is away, it grows no larger than the orders.
 */
final class Outbox {
    static final int MOST_SIGHTINGS = 2000;

    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1000;

    private final Vertx vertx;
    private final Map<Ref, Map<String, Sighting>> waiting = new LinkedHashMap<>();
    private final Map<Ref, Map<String, Sighting>> sent = new LinkedHashMap<>();
    private boolean busy;
    private long pauseMillis = FIRST_PAUSE_MILLIS;

    Outbox(Vertx vertx) {
        this.vertx = vertx;
    }

    void add(Ref cluster, List<Sighting> news) {
        if (news.isEmpty()) return;
        Map<String, Sighting> latest = waitingFor(cluster);
        news.forEach(sighting -> latest.put(sighting.uid(), sighting));
        if (busy) return;
        busy = true;
        // Answers that are already queued on the event loop join this message.
        vertx.runOnContext(later -> send());
    }

    void drop(Ref cluster, String instanceUid) {
        for (var news : List.of(waiting, sent)) {
            news.computeIfPresent(cluster, (ref, sightings) -> {
                sightings.remove(instanceUid);
                return sightings.isEmpty() ? null : sightings;
            });
        }
    }

    void drop(Ref cluster) {
        waiting.remove(cluster);
        sent.remove(cluster);
    }

    /** The sightings that the controller has not acknowledged. */
    int size() {
        return Stream.concat(waiting.values().stream(), sent.values().stream())
                .mapToInt(Map::size)
                .sum();
    }

    void clear() {
        waiting.clear();
        sent.clear();
    }

    private void send() {
        busy = !waiting.isEmpty();
        if (!busy) return;
        ControllerBus.OBSERVE
                .ask(vertx.eventBus(), nextMessage())
                .onComplete(
                        acknowledged -> {
                            sent.clear();
                            pauseMillis = FIRST_PAUSE_MILLIS;
                            send();
                        },
                        this::sendAgain);
    }

    /** A cluster with more news than fits goes to the back, so that it holds up no other. */
    private ControllerBus.News nextMessage() {
        var observations = new ArrayList<Observation>();
        for (int room = MOST_SIGHTINGS; room > 0 && !waiting.isEmpty(); ) {
            Ref cluster = waiting.keySet().iterator().next();
            Map<String, Sighting> rest = Objects.requireNonNull(waiting.remove(cluster));
            var taken = new LinkedHashMap<String, Sighting>();
            for (Iterator<Sighting> each = rest.values().iterator(); room > 0 && each.hasNext(); room--) {
                Sighting sighting = each.next();
                taken.put(sighting.uid(), sighting);
                each.remove();
            }
            if (!rest.isEmpty()) waiting.put(cluster, rest);
            sent.put(cluster, taken);
            observations.add(new Observation.InstancesSeen(cluster, List.copyOf(taken.values())));
        }
        return new ControllerBus.News(List.copyOf(observations));
    }

    private void sendAgain(Throwable cause) {
        LOG.debug("The controller did not take news of instances: {}", cause.getMessage());
        sent.forEach((cluster, sightings) -> sightings.forEach(waitingFor(cluster)::putIfAbsent));
        sent.clear();
        vertx.setTimer(pauseMillis, id -> send());
        pauseMillis = Math.min(LONGEST_PAUSE_MILLIS, pauseMillis * 2);
    }

    private Map<String, Sighting> waitingFor(Ref cluster) {
        return waiting.computeIfAbsent(cluster, ref -> new LinkedHashMap<>());
    }
}
