package dev.muster.service.scheduler;

import dev.muster.bus.Empty;
import dev.muster.bus.SchedulerBus;
import dev.muster.core.placement.Pool;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.EventBus;
import java.util.HashMap;
import java.util.Map;

/** Answers the controller's inquiries from its copies of the pools. */
public final class SchedulerVerticle extends VerticleBase {
    private final Map<String, Pool> pools = new HashMap<>();

    @Override
    public Future<?> start() {
        EventBus bus = vertx.eventBus();
        return Future.all(
                SchedulerBus.PLACE.serve(
                        bus,
                        inquiry -> Future.succeededFuture(pools.computeIfAbsent(inquiry.scheduler(), name -> new Pool())
                                .answer(inquiry))),
                SchedulerBus.LINEUP.serve(bus, lineup -> {
                    pools.keySet()
                            .retainAll(lineup.schedulers().stream()
                                    .map(scheduler -> scheduler.metadata().name())
                                    .toList());
                    return Future.succeededFuture(Empty.VALUE);
                }));
    }
}
