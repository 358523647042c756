package dev.muster.service.grpc;

import dev.muster.bus.Address;
import dev.muster.bus.AgentBus;
import dev.muster.bus.AgentBus.Node;
import dev.muster.bus.Empty;
import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.Key;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Problem;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.proto.AgentProto.FromAgent.Answer;
import dev.muster.proto.AgentProto.FromAgent.Answer.ResultCase;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.proto.AgentProto.ToAgent.Call;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.MapMessages;
import dev.muster.rpc.site.Features;
import dev.muster.rpc.site.Shipment;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Serves {@link AgentBus}: turns each message into a call down an agent's stream, here or at another member. */
final class AgentCalls {
    /** Small, so that a poll does not wait long behind one on a thin link. */
    private static final int MESSAGE_BYTES = 1 << 20;

    private final AgentRoster roster;
    private final AgentExchange exchange;

    AgentCalls(AgentRoster roster, AgentExchange exchange) {
        this.exchange = exchange;
        this.roster = roster;
    }

    Future<?> serve(EventBus bus) {
        return Future.all(List.of(
                AgentBus.ROSTER.serve(bus, cluster -> roster.settled(cluster).compose(settled -> names(cluster))),
                route(bus, AgentBus.INVENTORY, node -> node, this::inventory),
                route(bus, AgentBus.START, start -> start.caller().node(), this::start),
                route(bus, AgentBus.STOP, stop -> stop.caller().node(), this::stop),
                route(bus, AgentBus.LIST, AgentBus.Caller::node, this::list),
                route(bus, AgentBus.LOGS, AgentBus.LogQuery::node, this::logs),
                route(bus, AgentBus.BERTHS, AgentBus.Caller::node, this::berths),
                route(bus, AgentBus.USAGE, AgentBus.UsageQuery::node, this::usage),
                route(bus, AgentBus.ERASE, erase -> erase.caller().node(), this::erase),
                route(bus, AgentBus.PUBLISH, publish -> publish.caller().node(), this::publish)));
    }

    private <Q, A> Future<Void> route(
            EventBus bus, Address<Q, A> address, Function<Q, Node> nodeOf, Function<Q, Future<A>> here) {
        return address.serve(bus, request -> {
            Node node = nodeOf.apply(request);
            AgentsElsewhere.Place place =
                    roster.find(node) == null ? exchange.elsewhere().find(node) : null;
            return place == null ? here.apply(request) : exchange.ask(place.member(), address, request);
        });
    }

    private Future<List<String>> names(Key cluster) {
        List<AgentStream> streams = roster.of(cluster);
        var names = new TreeSet<>(exchange.elsewhere().namesIn(cluster));
        streams.forEach(stream -> names.add(stream.node().name()));
        if (names.isEmpty()) {
            String namespace =
                    cluster.namespace().equals(Key.DEFAULT_NAMESPACE) ? "" : " --namespace " + cluster.namespace();
            return Future.failedFuture(
                    "No agent is connected. Run `muster agent --join HOST:PORT --token TOKEN --cluster %s%s` on each host."
                            .formatted(cluster.name(), namespace));
        }
        // Only the nodes provider asks, so the cluster is registered with it.
        streams.forEach(AgentStream::admit);
        return Future.succeededFuture(List.copyOf(names));
    }

    private Future<AgentBus.Offer> inventory(Node node) {
        return stream(node).compose(AgentStream::inventory);
    }

    /** All of it goes down one stream, since the agent on the next may be another version. */
    private Future<List<Sighting>> start(AgentBus.Start start) {
        return stream(start.caller().node())
                .compose(stream -> stream.supports()
                        .compose(paths -> Shipment.send(
                                receiver(stream, start.caller()), paths, MESSAGE_BYTES, start.assignments())));
    }

    private Shipment.Receiver receiver(AgentStream stream, AgentBus.Caller caller) {
        String node = caller.node().name();
        return new Shipment.Receiver() {
            @Override
            public String title() {
                return "The agent of node " + node;
            }

            @Override
            public String remedy() {
                return "Upgrade it to the server's version, or cordon the node.";
            }

            @Override
            public Future<List<Sighting>> run(List<Shipment.Item> items) {
                var message = ToAgent.Start.newBuilder().setAuthority(authority(caller));
                items.forEach(item -> message.addAssignments(item.message()));
                return stream.call(Call.newBuilder().setStart(message), ResultCase.SIGHTINGS)
                        .map(answer -> AgentMessages.read(answer.getSightings()));
            }

            @Override
            public Future<Listing> list() {
                return AgentCalls.this.list(caller).map(shown -> new Listing(shown, true, Set.of(node)));
            }
        };
    }

    private Future<List<Plot>> erase(AgentBus.Erase erase) {
        var message = ToAgent.Erase.newBuilder().setAuthority(authority(erase.caller()));
        erase.plots().forEach(plot -> message.addVolumes(AgentMessages.write(plot)));
        return call(erase.caller().node(), Call.newBuilder().setErase(message), ResultCase.ERASED)
                .map(answer -> {
                    Set<ToAgent.Volume> gone = Set.copyOf(answer.getErased().getItemsList());
                    return erase.plots().stream()
                            .filter(plot -> gone.contains(AgentMessages.write(plot)))
                            .toList();
                });
    }

    private Future<Empty> publish(AgentBus.Publish publish) {
        return stream(publish.caller().node())
                .compose(stream -> stream.supports().compose(paths -> {
                    if (!paths.contains(Features.NETWORK_MAP)) return Future.succeededFuture(Empty.VALUE);
                    var call =
                            Call.newBuilder().setPublish(MapMessages.write(authority(publish.caller()), publish.map()));
                    return stream.call(call, ResultCase.DONE).map(Empty.VALUE);
                }));
    }

    private Future<List<Sighting>> stop(AgentBus.Stop stop) {
        var message = ToAgent.Stop.newBuilder().setAuthority(authority(stop.caller()));
        stop.berths().forEach(berth -> message.addInstances(AgentMessages.write(berth)));
        return sightings(stop.caller(), Call.newBuilder().setStop(message));
    }

    private Future<List<Sighting>> list(AgentBus.Caller caller) {
        return sightings(
                caller,
                Call.newBuilder().setList(ToAgent.ListInstances.newBuilder().setAuthority(authority(caller))));
    }

    private Future<List<Berth>> berths(AgentBus.Caller caller) {
        var call = Call.newBuilder().setName(ToAgent.NameInstances.newBuilder().setAuthority(authority(caller)));
        return call(caller.node(), call, ResultCase.INSTANCES)
                .map(answer ->
                        AgentMessages.read(answer.getInstances(), caller.node().name()));
    }

    private Future<List<Usage>> usage(AgentBus.UsageQuery query) {
        var message = ToAgent.MeasureUsage.newBuilder();
        query.berths().forEach(berth -> message.addInstances(AgentMessages.write(berth)));
        return call(query.node(), Call.newBuilder().setUsage(message), ResultCase.USAGES)
                .map(answer -> AgentMessages.read(answer.getUsages()));
    }

    private Future<Outcome<String>> logs(AgentBus.LogQuery query) {
        var message = ToAgent.ReadLogs.newBuilder()
                .setInstance(AgentMessages.write(query.berth()))
                .setLines(query.lines());
        return call(query.node(), Call.newBuilder().setLogs(message), ResultCase.LOGS, ResultCase.NO_LOGS)
                .map(answer -> answer.hasLogs()
                        ? new Outcome.Ok<>(answer.getLogs())
                        : new Outcome.Refused<>(new Problem(
                                ErrorCode.NOT_FOUND,
                                answer.getNoLogs(),
                                "Run `muster describe instance %s` to see whether it has started."
                                        .formatted(
                                                query.berth().instance().key().arguments()))));
    }

    private Future<List<Sighting>> sightings(AgentBus.Caller caller, Call.Builder call) {
        return call(caller.node(), call, ResultCase.SIGHTINGS).map(answer -> AgentMessages.read(answer.getSightings()));
    }

    private Future<Answer> call(Node node, Call.Builder call, ResultCase... expected) {
        return stream(node).compose(stream -> stream.call(call, expected));
    }

    private Future<AgentStream> stream(Node node) {
        AgentStream stream = roster.find(node);
        return stream == null
                ? Future.failedFuture("The agent of node %s is not connected.".formatted(node.name()))
                : Future.succeededFuture(stream);
    }

    private static ToAgent.Authority authority(AgentBus.Caller caller) {
        return ToAgent.Authority.newBuilder()
                .setInstallation(caller.installation())
                .setEpoch(caller.epoch())
                .build();
    }
}
