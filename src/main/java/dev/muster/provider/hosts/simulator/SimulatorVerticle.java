package dev.muster.provider.hosts.simulator;

import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Clock;
import java.time.ZoneOffset;

/** The simulator inside a server. It dies with the server, like hosts that reboot. */
public final class SimulatorVerticle extends VerticleBase {
    @Override
    public Future<?> start() {
        return BusSimulator.serve(vertx.eventBus(), new Simulator(vertx, Clock.tickMillis(ZoneOffset.UTC)));
    }
}
