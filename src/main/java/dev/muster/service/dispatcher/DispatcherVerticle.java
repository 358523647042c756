package dev.muster.service.dispatcher;

import dev.muster.bus.DispatcherBus;
import dev.muster.bus.meter.MeterBus;
import dev.muster.model.Settings;
import dev.muster.provider.Providers;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.EventBus;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Serves {@link DispatcherBus} under its name. */
public final class DispatcherVerticle extends VerticleBase {

    private static final int MOST_CALLS = 8192;

    private final String name;
    private final Settings settings;
    private final Providers providers;
    private final int mostCalls;
    private @Nullable CloudDesk clouds;

    public DispatcherVerticle(String name, Settings settings, Providers providers) {
        this(name, settings, providers, MOST_CALLS);
    }

    DispatcherVerticle(String name, Settings settings, Providers providers, int mostCalls) {
        this.name = name;
        this.settings = settings;
        this.providers = providers;
        this.mostCalls = mostCalls;
    }

    @Override
    public Future<?> start() {
        var dispatcher = new Dispatcher(vertx, settings, providers, mostCalls);
        var enquiries = new Enquiries(settings.collector().timeout(), dispatcher::lane);
        EventBus bus = vertx.eventBus();
        clouds = dispatcher.clouds();
        return Future.all(List.of(
                dispatcher.followMember(bus),
                MeterBus.serve(bus, name, dispatcher::sample),
                DispatcherBus.HOLDINGS.of(name).serve(bus, clouds::holdings),
                DispatcherBus.DISCARD.of(name).serve(bus, clouds::discard),
                DispatcherBus.ORDERS.of(name).serve(bus, dispatcher::take),
                DispatcherBus.SURVEY.of(name).serve(bus, enquiries::survey),
                DispatcherBus.LOGS.of(name).serve(bus, enquiries::logs),
                DispatcherBus.USAGE.of(name).serve(bus, enquiries::usage)));
    }

    @Override
    public Future<?> stop() {
        if (clouds != null) clouds.clear();
        return Future.succeededFuture();
    }
}
