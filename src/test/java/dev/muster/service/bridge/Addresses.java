package dev.muster.service.bridge;

import static dev.muster.testing.Eventually.await;

import dev.muster.bus.Asker;
import io.vertx.core.Vertx;
import java.util.List;

/** What the bridge really serves, for tests in other packages. */
public final class Addresses {
    private Addresses() {}

    /** Without their prefix. */
    public static List<String> operations() {
        Vertx vertx = Vertx.vertx();
        try {
            return Operations.byAddress(vertx, new Asker(vertx.eventBus())).keySet().stream()
                    .map(address -> address.substring(Operations.PREFIX.length()))
                    .sorted()
                    .toList();
        } finally {
            await(vertx.close());
        }
    }
}
