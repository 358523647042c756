package dev.muster.service.rest;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.EventFilter;
import dev.muster.bus.StoreBus;
import dev.muster.model.ErrorCode;
import io.vertx.core.Future;
import java.util.concurrent.TimeUnit;

/**
 * Says whether the server is ready. It is open to all, so it names the part that is away and not the cause, and those who
 * ask at the same time share one question to the store.
 */
final class ReadinessProbe {
    private final Backend backend;
    private Future<Void> latest = Future.succeededFuture();

    ReadinessProbe(Backend backend) {
        this.backend = backend;
    }

    Future<?> answer(Call call) {
        if (latest.isComplete()) latest = check();
        return latest.compose(ready -> call.answer().text("ok\n"));
    }

    private Future<Void> check() {
        Future<Boolean> controller =
                ControllerBus.READY.ask(backend.bus(), Empty.VALUE).otherwise(false);
        Future<Boolean> store = backend.read(StoreBus.EVENTS, EventFilter.ALL.page(null, 1))
                .timeout(ControllerBus.READY.timeout().toMillis(), TimeUnit.MILLISECONDS)
                .map(true)
                .otherwise(false);
        return Future.all(controller, store).compose(both -> {
            if (controller.result() && store.result()) return Future.succeededFuture();
            throw new Refusal(
                    ErrorCode.UNAVAILABLE,
                    store.result() ? "The controller takes no writes now." : "The store does not answer.",
                    "Try again shortly. If it lasts, see the server's log.");
        });
    }
}
