package dev.muster.testing;

import static dev.muster.testing.Eventually.await;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.ControllerBus.Acknowledgement;
import dev.muster.core.Observation;
import dev.muster.core.Observation.HealthReported;
import dev.muster.core.Observation.RoomReported;
import dev.muster.model.Health;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Takes news on the bus as the controller does. It knows every cluster but the one named {@code stranger}. */
public final class StandInController {
    private final Queue<Observation> stored = new ConcurrentLinkedQueue<>();
    private final AtomicInteger messages = new AtomicInteger();
    private volatile Future<Void> commit = Future.succeededFuture();

    public StandInController(Vertx vertx) {
        await(ControllerBus.READY.serve(vertx.eventBus(), empty -> Future.succeededFuture(commit.succeeded())));
        await(ControllerBus.OBSERVE.serve(vertx.eventBus(), news -> {
            messages.incrementAndGet();
            return commit.map(committed -> {
                stored.addAll(news.observations());
                return new Acknowledgement(news.observations().stream()
                        .map(it -> !nameIn(it).equals("stranger"))
                        .toList());
            });
        }));
    }

    /** News is stored when this future succeeds, and not if it fails. */
    public void commitWith(Future<Void> outcome) {
        commit = outcome;
    }

    public int messages() {
        return messages.get();
    }

    public List<Observation> stored(String cluster) {
        return stored.stream().filter(it -> nameIn(it).equals(cluster)).toList();
    }

    /** What was stored, in short: {@code room}, or a state of health. */
    public List<String> story(String cluster) {
        return stored(cluster).stream()
                .map(it -> it instanceof HealthReported health ? health.state().name() : "room")
                .toList();
    }

    public long readyClusters() {
        return stored.stream()
                .filter(it -> it instanceof HealthReported health && health.state() == Health.State.READY)
                .map(StandInController::nameIn)
                .distinct()
                .count();
    }

    private static String nameIn(Observation observation) {
        return (observation instanceof HealthReported health
                        ? health.cluster()
                        : ((RoomReported) observation).cluster())
                .name();
    }
}
