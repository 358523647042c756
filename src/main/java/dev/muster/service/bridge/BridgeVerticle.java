package dev.muster.service.bridge;

import dev.muster.bus.Gate;
import dev.muster.model.HostPort;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.net.NetSocket;

/** Listens at {@code bridge.address}. */
public final class BridgeVerticle extends VerticleBase {
    private final HostPort address;
    private volatile int port;

    public BridgeVerticle(HostPort address, Gate gate) {
        this.address = address;
    }

    /** The port that it listens on, once started. */
    public int port() {
        return port;
    }

    @Override
    public Future<?> start() {
        return vertx.createNetServer()
                .connectHandler(NetSocket::close)
                .listen(address.port(), address.host())
                .onSuccess(server -> port = server.actualPort());
    }
}
