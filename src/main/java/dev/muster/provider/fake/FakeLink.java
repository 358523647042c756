package dev.muster.provider.fake;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.ClusterLink;
import dev.muster.provider.hosts.simulator.Shape;
import dev.muster.provider.hosts.simulator.SimulatorCalls;
import io.vertx.core.Future;
import java.util.List;

/** Sends the cluster's shape with every call, so a simulator that has restarted needs no other introduction. */
record FakeLink(SimulatorCalls simulator, Shape shape) implements ClusterLink {
    @Override
    public Future<Probe> poll() {
        return simulator.poll(shape);
    }

    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        return simulator.start(shape, authority, assignments);
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        return simulator.stop(shape, authority, berths);
    }

    @Override
    public Future<Listing> list(Authority authority) {
        return simulator.list(shape, authority);
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        return simulator.logs(shape, berth, lines);
    }

    @Override
    public Future<List<Berth>> berths(Authority authority) {
        return simulator.berths(shape, authority);
    }

    @Override
    public Future<List<Usage>> usage(List<Berth> berths) {
        return simulator.usage(shape, berths);
    }

    @Override
    public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        return simulator.erase(shape, authority, plots);
    }

    @Override
    public Future<Void> publish(Authority authority, NetworkMap map) {
        return simulator.publish(shape, authority, map).mapEmpty();
    }

    @Override
    public void forget() {
        // If this is lost, the simulator only keeps a cluster that nobody calls.
        simulator.forget(shape.cluster().uid());
    }
}
