package dev.muster.service.dispatcher;

import dev.muster.bus.DispatcherBus;
import dev.muster.model.Settings;
import dev.muster.provider.Providers;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.EventBus;

/** Serves {@link DispatcherBus} under its name. */
public final class DispatcherVerticle extends VerticleBase {
    public static final String NAME = "dispatcher-1";

    private static final int MOST_CALLS = 8192;

    private final Settings settings;
    private final Providers providers;
    private final int mostCalls;

    public DispatcherVerticle(Settings settings, Providers providers) {
        this(settings, providers, MOST_CALLS);
    }

    DispatcherVerticle(Settings settings, Providers providers, int mostCalls) {
        this.settings = settings;
        this.providers = providers;
        this.mostCalls = mostCalls;
    }

    @Override
    public Future<?> start() {
        var dispatcher = new Dispatcher(vertx, settings, providers, mostCalls);
        var logs = new LogReader(settings.collector().timeout(), dispatcher::lane);
        EventBus bus = vertx.eventBus();
        return Future.all(
                DispatcherBus.ORDERS.of(NAME).serve(bus, dispatcher::take),
                DispatcherBus.LOGS.of(NAME).serve(bus, logs::read));
    }
}
