package dev.muster.rpc.pki;

import dev.muster.bus.Empty;
import dev.muster.bus.TlsBus;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import org.jspecify.annotations.Nullable;

/** The installation's authority, fetched from the store at its first use. Use it from one event loop. */
public final class StoredIssuer {
    private final Vertx vertx;
    private @Nullable Future<Issuer> fetched;

    public StoredIssuer(Vertx vertx) {
        this.vertx = vertx;
    }

    /** A failure is not kept. */
    public Future<Issuer> get() {
        if (fetched == null || fetched.failed())
            fetched = TlsBus.AUTHORITY
                    .ask(vertx.eventBus(), Empty.VALUE)
                    .compose(whole -> vertx.executeBlocking(() -> Issuer.read(whole.text()), false));
        return fetched;
    }
}
