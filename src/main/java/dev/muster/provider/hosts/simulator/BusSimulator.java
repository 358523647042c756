package dev.muster.provider.hosts.simulator;

import dev.muster.bus.Address;
import dev.muster.bus.Empty;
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
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.List;

/** A simulator in this process, as its callers see it. Each call is one round trip on the event bus. */
public final class BusSimulator implements SimulatorCalls {
    private record Start(Shape shape, Authority authority, List<Assignment> assignments) {}

    private record Stop(Shape shape, Authority authority, List<Berth> berths) {}

    private record Look(Shape shape, Authority authority) {}

    private record Logs(Shape shape, Berth berth, int lines) {}

    private record Measure(Shape shape, List<Berth> berths) {}

    private record Erase(Shape shape, Authority authority, List<Plot> plots) {}

    private record Publish(Shape shape, Authority authority, NetworkMap map) {}

    private static final Duration USUAL = Duration.ofSeconds(30);
    private static final Address<Shape, Probe> POLL = new Address<>("simulator.poll", USUAL);
    private static final Address<Start, List<Sighting>> START = new Address<>("simulator.start", USUAL);
    private static final Address<Stop, List<Sighting>> STOP = new Address<>("simulator.stop", USUAL);
    private static final Address<Look, Listing> LIST = new Address<>("simulator.list", USUAL);
    private static final Address<Logs, Outcome<String>> LOGS = new Address<>("simulator.logs", USUAL);
    private static final Address<Look, List<Berth>> BERTHS = new Address<>("simulator.berths", USUAL);
    private static final Address<Measure, List<Usage>> USAGE = new Address<>("simulator.usage", USUAL);
    private static final Address<Erase, List<Plot>> ERASE = new Address<>("simulator.erase", USUAL);
    private static final Address<Publish, Empty> PUBLISH = new Address<>("simulator.publish", USUAL);
    private static final Address<String, Empty> FORGET = new Address<>("simulator.forget", USUAL);

    private final EventBus bus;
    private final Duration patience;

    /** A call to a hung cluster is given up after {@code patience}. */
    public BusSimulator(EventBus bus, Duration patience) {
        this.bus = bus;
        this.patience = patience;
    }

    static Future<?> serve(EventBus bus, SimulatorCalls simulator) {
        return Future.all(List.of(
                POLL.serve(bus, simulator::poll),
                START.serve(bus, call -> simulator.start(call.shape(), call.authority(), call.assignments())),
                STOP.serve(bus, call -> simulator.stop(call.shape(), call.authority(), call.berths())),
                LIST.serve(bus, call -> simulator.list(call.shape(), call.authority())),
                LOGS.serve(bus, call -> simulator.logs(call.shape(), call.berth(), call.lines())),
                BERTHS.serve(bus, call -> simulator.berths(call.shape(), call.authority())),
                USAGE.serve(bus, call -> simulator.usage(call.shape(), call.berths())),
                ERASE.serve(bus, call -> simulator.erase(call.shape(), call.authority(), call.plots())),
                PUBLISH.serve(bus, call -> simulator.publish(call.shape(), call.authority(), call.map())),
                FORGET.serve(bus, simulator::forget)));
    }

    @Override
    public Future<Probe> poll(Shape shape) {
        return ask(POLL, shape);
    }

    @Override
    public Future<List<Sighting>> start(Shape shape, Authority authority, List<Assignment> assignments) {
        return ask(START, new Start(shape, authority, List.copyOf(assignments)));
    }

    @Override
    public Future<List<Sighting>> stop(Shape shape, Authority authority, List<Berth> berths) {
        return ask(STOP, new Stop(shape, authority, List.copyOf(berths)));
    }

    @Override
    public Future<Listing> list(Shape shape, Authority authority) {
        return ask(LIST, new Look(shape, authority));
    }

    @Override
    public Future<Outcome<String>> logs(Shape shape, Berth berth, int lines) {
        return ask(LOGS, new Logs(shape, berth, lines));
    }

    @Override
    public Future<List<Berth>> berths(Shape shape, Authority authority) {
        return ask(BERTHS, new Look(shape, authority));
    }

    @Override
    public Future<List<Usage>> usage(Shape shape, List<Berth> berths) {
        return ask(USAGE, new Measure(shape, List.copyOf(berths)));
    }

    @Override
    public Future<List<Plot>> erase(Shape shape, Authority authority, List<Plot> plots) {
        return ask(ERASE, new Erase(shape, authority, List.copyOf(plots)));
    }

    @Override
    public Future<Empty> publish(Shape shape, Authority authority, NetworkMap map) {
        return ask(PUBLISH, new Publish(shape, authority, map));
    }

    @Override
    public Future<Empty> forget(String clusterUid) {
        return ask(FORGET, clusterUid);
    }

    private <Q, A> Future<A> ask(Address<Q, A> address, Q request) {
        return new Address<Q, A>(address.name(), patience).ask(bus, request);
    }
}
