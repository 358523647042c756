package dev.muster.bus;

import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.function.Consumer;

/** A notice to whoever listens. It may be dropped, so back it with a slow sweep. */
public record Topic<T>(String name) {
    public void publish(EventBus bus, T notice) {
        bus.publish(name, notice, Envelope.options());
    }

    public Future<Void> listen(EventBus bus, Consumer<T> listener) {
        return bus.<T>consumer(name, message -> listener.accept(message.body())).completion();
    }
}
