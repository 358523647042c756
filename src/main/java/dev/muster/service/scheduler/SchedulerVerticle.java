package dev.muster.service.scheduler;

import dev.muster.bus.SchedulerBus;
import dev.muster.core.cluster.Homes;
import dev.muster.core.placement.Pool;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;

/** Answers the controller's inquiries from its copy of the pool. */
public final class SchedulerVerticle extends VerticleBase {
    private final Pool pool = new Pool();

    @Override
    public Future<?> start() {
        return SchedulerBus.PLACE
                .of(Homes.SCHEDULER)
                .serve(vertx.eventBus(), inquiry -> Future.succeededFuture(pool.answer(inquiry)));
    }
}
