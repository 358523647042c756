package dev.muster.service.dispatcher;

import dev.muster.bus.ControllerBus;
import dev.muster.core.Observation;
import dev.muster.core.Order;
import dev.muster.model.Plot;
import dev.muster.provider.Authority;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Has clusters delete the data of volumes, again and again until they confirm it and the controller has heard. */
final class Eraser {
    private static final Logger LOG = LoggerFactory.getLogger(Eraser.class);
    private static final long ROUND_MILLIS = 500;
    private static final int MOST_CALLS = 64;
    private static final int MOST_PLOTS = 100;

    private final EventBus bus;
    private final Duration timeout;
    private final Map<String, Lane> lanes;
    private final Supplier<Authority> authority;
    private final Map<String, Set<Plot>> waiting = new LinkedHashMap<>();
    private final Set<String> inFlight = new HashSet<>();

    Eraser(Vertx vertx, Duration timeout, Map<String, Lane> lanes, Supplier<Authority> authority) {
        this.bus = vertx.eventBus();
        this.timeout = timeout;
        this.lanes = lanes;
        this.authority = authority;
        vertx.setPeriodic(ROUND_MILLIS, timer -> round());
    }

    void take(Order.Erase order) {
        waiting.computeIfAbsent(order.clusterUid(), uid -> new LinkedHashSet<>())
                .add(order.plot());
    }

    void clear() {
        waiting.clear();
    }

    /** What is asked for goes to the back, so that what cannot be erased holds up nothing else. */
    private void round() {
        waiting.entrySet().removeIf(entry -> entry.getValue().isEmpty() || !lanes.containsKey(entry.getKey()));
        for (String uid : List.copyOf(waiting.keySet())) {
            Lane lane = Objects.requireNonNull(lanes.get(uid));
            if (inFlight.size() >= MOST_CALLS || !lane.answering() || !inFlight.add(uid)) continue;
            Set<Plot> plots = Objects.requireNonNull(waiting.remove(uid));
            List<Plot> asked = plots.stream().limit(MOST_PLOTS).toList();
            asked.forEach(plots::remove);
            plots.addAll(asked);
            waiting.put(uid, plots);
            lane.call(link -> link.erase(authority.get(), asked))
                    .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .compose(gone -> report(lane, gone).onSuccess(heard -> gone.forEach(plots::remove)))
                    .onFailure(cause -> LOG.debug(
                            "The volumes on {} are not erased yet",
                            lane.cluster().key(),
                            cause))
                    .onComplete(done -> inFlight.remove(uid));
        }
    }

    private Future<Void> report(Lane lane, List<Plot> gone) {
        if (gone.isEmpty()) return Future.succeededFuture();
        return ControllerBus.tell(bus, new Observation.VolumesErased(lane.cluster(), gone));
    }
}
