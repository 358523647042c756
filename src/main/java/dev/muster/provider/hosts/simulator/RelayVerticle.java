package dev.muster.provider.hosts.simulator;

import dev.muster.model.HostPort;
import dev.muster.rpc.Caller;
import dev.muster.rpc.Peer;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;

/** Passes the calls of {@link BusSimulator} to a simulator in another process, so that all links share one connection. */
public final class RelayVerticle extends VerticleBase {
    private final HostPort simulator;
    private final Duration patience;

    public RelayVerticle(HostPort simulator, Duration patience) {
        this.simulator = simulator;
        this.patience = patience;
    }

    @Override
    public Future<?> start() {
        var caller = new Caller(vertx, new Peer(simulator, null));
        return BusSimulator.serve(vertx.eventBus(), new RemoteSimulator(caller, patience));
    }
}
