package dev.muster.provider.hosts.simulator;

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
import dev.muster.proto.SimulatorProto.SimulatedCall;
import dev.muster.proto.SimulatorProto.SimulatedErasure;
import dev.muster.proto.SimulatorProto.SimulatedFarewell;
import dev.muster.proto.SimulatorProto.SimulatedLogQuery;
import dev.muster.proto.SimulatorProto.SimulatedMap;
import dev.muster.proto.SimulatorProto.SimulatedUsageQuery;
import dev.muster.provider.Authority;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Caller;
import dev.muster.rpc.MapMessages;
import dev.muster.rpc.site.Features;
import dev.muster.rpc.site.Shipment;
import dev.muster.rpc.site.SiteRequests;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** A simulator in another process, called over gRPC from one event loop. */
final class RemoteSimulator implements SimulatorCalls {
    private static final Set<String> SUPPORTED = Set.copyOf(Features.ALL);
    private static final int MESSAGE_BYTES = 4 << 20;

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
        var receiver = new Shipment.Receiver() {
            @Override
            public String title() {
                return "The simulator";
            }

            @Override
            public String remedy() {
                return "Upgrade it to the server's version.";
            }

            @Override
            public Future<List<Sighting>> run(List<Shipment.Item> items) {
                SimulatedCall.Builder call = SimulatorMessages.write(shape, authority);
                items.forEach(item -> call.addStarts(SimulatorMessages.write(item)));
                return caller.call(SimulatorMessages.START, call.build(), patience)
                        .map(AgentMessages::read);
            }

            @Override
            public Future<Listing> list() {
                return RemoteSimulator.this.list(shape, authority);
            }
        };
        return Shipment.send(receiver, SUPPORTED, MESSAGE_BYTES, assignments);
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
    public Future<List<Plot>> erase(Shape shape, Authority authority, List<Plot> plots) {
        var erasure = SimulatedErasure.newBuilder().setShape(SimulatorMessages.write(shape));
        erasure.getEraseBuilder()
                .setAuthority(SimulatorMessages.write(authority))
                .setVolumes(SiteRequests.writePlots(plots));
        return caller.call(SimulatorMessages.ERASE, erasure.build(), patience).map(SiteRequests::read);
    }

    @Override
    public Future<Empty> publish(Shape shape, Authority authority, NetworkMap map) {
        var message = SimulatedMap.newBuilder()
                .setShape(SimulatorMessages.write(shape))
                .setPublish(MapMessages.write(SimulatorMessages.write(authority), map));
        return caller.call(SimulatorMessages.PUBLISH, message.build(), patience).map(Empty.VALUE);
    }

    @Override
    public Future<Empty> forget(String clusterUid) {
        SimulatedFarewell farewell =
                SimulatedFarewell.newBuilder().setClusterUid(clusterUid).build();
        return caller.call(SimulatorMessages.FORGET, farewell, patience).map(Empty.VALUE);
    }
}
