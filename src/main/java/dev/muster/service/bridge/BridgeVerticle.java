package dev.muster.service.bridge;

import dev.muster.bus.Asker;
import dev.muster.bus.Gate;
import dev.muster.model.HostPort;
import dev.muster.model.RequestLimits;
import dev.muster.rpc.pki.ServerTls;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.net.NetServerOptions;
import org.jspecify.annotations.Nullable;

/**
 * Serves the bridge at {@code bridge.address}.
 *
 * <p>Vert.x's own {@code TcpEventBusBridge} would not do: it buffers a frame of any length, has no hold on connections or
 * on slow readers, and puts a client's addresses and delivery options on the bus that all parts share.
 */
public final class BridgeVerticle extends VerticleBase {
    private final HostPort address;
    private final @Nullable ServerTls tls;
    private final Gate gate;
    private final Limits limits;
    private final int requestsPerSecond;
    private volatile int port;

    public BridgeVerticle(HostPort address, @Nullable ServerTls tls, Gate gate, RequestLimits callers) {
        this(address, tls, gate, Limits.STANDARD, callers.requestsPerSecond());
    }

    BridgeVerticle(HostPort address, @Nullable ServerTls tls, Gate gate, Limits limits, int requestsPerSecond) {
        this.tls = tls;
        this.address = address;
        this.gate = gate;
        this.limits = limits;
        this.requestsPerSecond = requestsPerSecond;
    }

    /** The port that it listens on, once started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        var asker = new Asker(vertx.eventBus());
        Gate own = gate.at(vertx);
        var subscriptions = new Subscriptions(vertx, own, asker, limits);
        var reception =
                new Reception(vertx, own, limits, requestsPerSecond, Operations.byAddress(vertx, asker), subscriptions);
        vertx.setPeriodic(limits.sweep().toMillis(), timer -> reception.sweep());
        var options = new NetServerOptions().setIdleTimeout((int) Limits.IDLE.toSeconds());
        if (tls != null) tls.secure(options);
        return subscriptions
                .start()
                .compose(started -> vertx.createNetServer(options)
                        .connectHandler(reception::accept)
                        .listen(address.port(), address.host()))
                .onSuccess(server -> port = server.actualPort());
    }
}
