package dev.muster.provider.hosts.simulator;

import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.InstantSource;

/** The simulator inside a server. It dies with the server, like hosts that reboot. */
public final class SimulatorVerticle extends VerticleBase {
    @Override
    public Future<?> start() {
        return BusSimulator.serve(vertx.eventBus(), new Simulator(vertx, InstantSource.system()));
    }
}
