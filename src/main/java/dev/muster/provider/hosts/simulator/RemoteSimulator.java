package dev.muster.provider.hosts.simulator;

import dev.muster.bus.Empty;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.proto.SimulatorProto.SimulatedCall;
import dev.muster.proto.SimulatorProto.SimulatedFarewell;
import dev.muster.proto.SimulatorProto.SimulatedLogQuery;
import dev.muster.proto.SimulatorProto.SimulatedUsageQuery;
import dev.muster.provider.Authority;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Caller;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;

/** A simulator in another process, called over gRPC from one event loop. */
final class RemoteSimulator implements SimulatorCalls {
    private final Caller caller;
    private final Duration patience;

    RemoteSimulator(Caller caller, Duration patience) {
        this.caller = caller;
        this.patience = patience;
    }

    @Override
    public Future<Probe> poll(Shape shape) {
        return caller.call(SimulatorMessages.POLL, SimulatorMessages.write(shape), patience)
                .map(SimulatorMessages::read);
    }

    @Override
    public Future<List<Sighting>> start(Shape shape, Authority authority, List<Assignment> assignments) {
        SimulatedCall.Builder call = SimulatorMessages.write(shape, authority);
        assignments.forEach(assignment -> call.addStarts(SimulatorMessages.write(assignment)));
        return caller.call(SimulatorMessages.START, call.build(), patience).map(AgentMessages::read);
    }

    @Override
    public Future<List<Sighting>> stop(Shape shape, Authority authority, List<Berth> berths) {
        SimulatedCall.Builder call = SimulatorMessages.write(shape, authority);
        berths.forEach(berth -> call.addStops(SimulatorMessages.write(berth)));
        return caller.call(SimulatorMessages.STOP, call.build(), patience).map(AgentMessages::read);
    }

    @Override
    public Future<Listing> list(Shape shape, Authority authority) {
        return caller.call(
                        SimulatorMessages.LIST,
                        SimulatorMessages.write(shape, authority).build(),
                        patience)
                .map(SimulatorMessages::read);
    }

    @Override
    public Future<Outcome<String>> logs(Shape shape, Berth berth, int lines) {
        SimulatedLogQuery query = SimulatedLogQuery.newBuilder()
                .setShape(SimulatorMessages.write(shape))
                .setBerth(SimulatorMessages.write(berth))
                .setLines(lines)
                .build();
        return caller.call(SimulatorMessages.LOGS, query, patience).map(SimulatorMessages::read);
    }

    @Override
    public Future<List<Berth>> berths(Shape shape, Authority authority) {
        return caller.call(
                        SimulatorMessages.NAME,
                        SimulatorMessages.write(shape, authority).build(),
                        patience)
                .map(SimulatorMessages::read);
    }

    @Override
    public Future<List<Usage>> usage(Shape shape, List<Berth> berths) {
        return caller.call(
                        SimulatorMessages.MEASURE,
                        SimulatedUsageQuery.newBuilder()
                                .setShape(SimulatorMessages.write(shape))
                                .setBerths(SimulatorMessages.write(berths))
                                .build(),
                        patience)
                .map(AgentMessages::read);
    }

    @Override
    public Future<Empty> forget(String clusterUid) {
        SimulatedFarewell farewell =
                SimulatedFarewell.newBuilder().setClusterUid(clusterUid).build();
        return caller.call(SimulatorMessages.FORGET, farewell, patience).map(Empty.VALUE);
    }
}
