package dev.muster.bus;

import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.function.Consumer;

/** A notice to whoever listens in this process. It may be dropped, so back it with a slow sweep. */
public record Topic<T>(String name) {
    private static final String RELAYED = "relayed";

    public void publish(EventBus bus, T notice) {
        bus.publish(name, notice, Envelope.options());
    }

    public Future<Void> listen(EventBus bus, Consumer<T> listener) {
        return bus.<T>localConsumer(name, message -> listener.accept(message.body()))
                .completion();
    }

    /** Publishes what another member has published. */
    public void relay(EventBus bus, T notice) {
        bus.publish(name, notice, Envelope.options().addHeader(RELAYED, ""));
    }

    /** Hears only what was first published here. */
    public Future<Void> listenToOwn(EventBus bus, Consumer<T> listener) {
        return bus.<T>localConsumer(name, message -> {
                    if (!message.headers().contains(RELAYED)) listener.accept(message.body());
                })
                .completion();
    }
}
