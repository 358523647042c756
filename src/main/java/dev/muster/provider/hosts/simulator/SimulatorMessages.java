package dev.muster.provider.hosts.simulator;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.FakeSpec;
import dev.muster.model.Feature;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Spelling;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.proto.SimulatorProto;
import dev.muster.proto.SimulatorProto.SimulatedBerth;
import dev.muster.proto.SimulatorProto.SimulatedBerths;
import dev.muster.proto.SimulatorProto.SimulatedCall;
import dev.muster.proto.SimulatorProto.SimulatedErasure;
import dev.muster.proto.SimulatorProto.SimulatedFarewell;
import dev.muster.proto.SimulatorProto.SimulatedListing;
import dev.muster.proto.SimulatorProto.SimulatedLogQuery;
import dev.muster.proto.SimulatorProto.SimulatedLogs;
import dev.muster.proto.SimulatorProto.SimulatedMap;
import dev.muster.proto.SimulatorProto.SimulatedProbe;
import dev.muster.proto.SimulatorProto.SimulatedShape;
import dev.muster.proto.SimulatorProto.SimulatedUsageQuery;
import dev.muster.proto.site.SiteVolumes;
import dev.muster.provider.Authority;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.Methods;
import dev.muster.rpc.site.Shipment;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The model to and from the messages of {@code simulator.proto}. Reading throws {@link IllegalArgumentException} on bad values. */
final class SimulatorMessages {
    private static final ServiceDescriptor SERVICE =
            SimulatorProto.getDescriptor().findServiceByName("Simulator");

    static final Methods<SimulatedShape, SimulatedProbe> POLL =
            Methods.of(SERVICE, "Poll", SimulatedShape.getDefaultInstance(), SimulatedProbe.getDefaultInstance());
    static final Methods<SimulatedCall, FromAgent.Sightings> START =
            Methods.of(SERVICE, "Start", SimulatedCall.getDefaultInstance(), FromAgent.Sightings.getDefaultInstance());
    static final Methods<SimulatedCall, FromAgent.Sightings> STOP =
            Methods.of(SERVICE, "Stop", SimulatedCall.getDefaultInstance(), FromAgent.Sightings.getDefaultInstance());
    static final Methods<SimulatedCall, SimulatedListing> LIST =
            Methods.of(SERVICE, "List", SimulatedCall.getDefaultInstance(), SimulatedListing.getDefaultInstance());
    static final Methods<SimulatedLogQuery, SimulatedLogs> LOGS =
            Methods.of(SERVICE, "Logs", SimulatedLogQuery.getDefaultInstance(), SimulatedLogs.getDefaultInstance());
    static final Methods<SimulatedCall, SimulatedBerths> NAME =
            Methods.of(SERVICE, "Name", SimulatedCall.getDefaultInstance(), SimulatedBerths.getDefaultInstance());
    static final Methods<SimulatedUsageQuery, FromAgent.Usages> MEASURE = Methods.of(
            SERVICE, "Measure", SimulatedUsageQuery.getDefaultInstance(), FromAgent.Usages.getDefaultInstance());
    static final Methods<SimulatedErasure, SiteVolumes> ERASE =
            Methods.of(SERVICE, "Erase", SimulatedErasure.getDefaultInstance(), SiteVolumes.getDefaultInstance());
    static final Methods<SimulatedMap, FromAgent.Done> PUBLISH =
            Methods.of(SERVICE, "Publish", SimulatedMap.getDefaultInstance(), FromAgent.Done.getDefaultInstance());
    static final Methods<SimulatedFarewell, SimulatedFarewell> FORGET = Methods.of(
            SERVICE, "Forget", SimulatedFarewell.getDefaultInstance(), SimulatedFarewell.getDefaultInstance());

    private SimulatorMessages() {}

    static SimulatedShape write(Shape shape) {
        FakeSpec fake = shape.fake();
        return SimulatedShape.newBuilder()
                .setNamespace(shape.cluster().namespace())
                .setName(shape.cluster().name())
                .setUid(shape.cluster().uid())
                .setRevision(shape.revision())
                .putAllCapacity(shape.capacity().asMap())
                .setState(SimulatedShape.State.valueOf(fake.state().name()))
                .setNodes(fake.nodes())
                .setStartDelayMillis(fake.startDelay().toMillis())
                .setFailStarts(fake.failStarts())
                .setLoad(fake.load())
                .setRunTimeMillis(fake.runTime().toMillis())
                .build();
    }

    static SimulatedCall.Builder write(Shape shape, Authority authority) {
        return SimulatedCall.newBuilder().setShape(write(shape)).setAuthority(write(authority));
    }

    static ToAgent.Authority write(Authority authority) {
        return ToAgent.Authority.newBuilder()
                .setInstallation(authority.installation())
                .setEpoch(authority.epoch())
                .build();
    }

    static SimulatedCall.Start write(Shipment.Item item) {
        return SimulatedCall.Start.newBuilder()
                .setAssignment(item.message())
                .setNode(Objects.requireNonNullElse(item.berth().node(), ""))
                .build();
    }

    static SimulatedBerth write(Berth berth) {
        return SimulatedBerth.newBuilder()
                .setInstance(AgentMessages.write(berth))
                .setNode(Objects.requireNonNullElse(berth.node(), ""))
                .build();
    }

    static SimulatedBerths write(List<Berth> berths) {
        return SimulatedBerths.newBuilder()
                .addAllItems(berths.stream().map(SimulatorMessages::write).toList())
                .build();
    }

    static SimulatedProbe write(Probe probe) {
        var message = SimulatedProbe.newBuilder();
        if (probe instanceof Probe.Down down)
            return message.setDown(down.reason()).build();
        Room room = ((Probe.Healthy) probe).room();
        message.addAllFeatures(Feature.spell(room.supports()));
        message.setInventory(inventory(room.total(), room.usedByOthers())
                .addAllRuns(room.runs().stream().map(Spelling::of).toList()));
        for (Room.Node node : room.nodes()) {
            message.addNodesBuilder()
                    .setName(node.name())
                    .setReady(node.ready())
                    .setInventory(inventory(node.total(), node.usedByOthers()));
        }
        return message.build();
    }

    static SimulatedListing write(Listing listing) {
        return SimulatedListing.newBuilder()
                .setSightings(AgentMessages.write(listing.sightings()))
                .setWhole(listing.whole())
                .addAllAnswered(listing.answered())
                .build();
    }

    static SimulatedLogs write(Outcome<String> logs) {
        return logs.fold(
                text -> SimulatedLogs.newBuilder().setText(text).build(),
                problem -> SimulatedLogs.newBuilder()
                        .setRefusal(SimulatedLogs.Refusal.newBuilder()
                                .setCode(problem.code().name())
                                .setDetail(problem.detail())
                                .setRemedy(problem.remedy()))
                        .build());
    }

    static Shape read(SimulatedShape shape) {
        Require.notBlank("uid", shape.getUid());
        return new Shape(
                new Ref(shape.getNamespace(), shape.getName(), shape.getUid()),
                shape.getRevision(),
                Resources.of(shape.getCapacityMap()),
                new FakeSpec(
                        FakeSpec.State.valueOf(shape.getState().name()),
                        shape.getNodes(),
                        Duration.ofMillis(shape.getStartDelayMillis()),
                        shape.getFailStarts(),
                        shape.getLoad(),
                        Duration.ofMillis(shape.getRunTimeMillis())));
    }

    static Authority read(ToAgent.Authority authority) {
        return new Authority(authority.getInstallation(), authority.getEpoch());
    }

    static Assignment read(SimulatedCall.Start start) {
        return AgentMessages.read(start.getAssignment(), start.getNode());
    }

    static Berth read(SimulatedBerth berth) {
        return unboundIfEmpty(AgentMessages.read(berth.getInstance(), berth.getNode()));
    }

    static List<Berth> read(SimulatedBerths berths) {
        return berths.getItemsList().stream().map(SimulatorMessages::read).toList();
    }

    static Probe read(SimulatedProbe probe) {
        if (probe.hasDown()) return new Probe.Down(probe.getDown());
        FromAgent.Inventory whole = probe.getInventory();
        return new Probe.Healthy(new Room(
                Resources.of(whole.getTotalMap()),
                Resources.of(whole.getUsedByOthersMap()),
                probe.getNodesList().stream()
                        .map(node -> new Room.Node(
                                node.getName(),
                                node.getReady(),
                                Resources.of(node.getInventory().getTotalMap()),
                                Resources.of(node.getInventory().getUsedByOthersMap())))
                        .toList(),
                AgentMessages.read(whole).runs(),
                null,
                Feature.among(probe.getFeaturesList())));
    }

    static Listing read(SimulatedListing listing) {
        return new Listing(
                AgentMessages.read(listing.getSightings()), listing.getWhole(), Set.copyOf(listing.getAnsweredList()));
    }

    static Outcome<String> read(SimulatedLogs logs) {
        if (!logs.hasRefusal()) return new Outcome.Ok<>(logs.getText());
        SimulatedLogs.Refusal refusal = logs.getRefusal();
        return new Outcome.Refused<>(
                new Problem(ErrorCode.valueOf(refusal.getCode()), refusal.getDetail(), refusal.getRemedy()));
    }

    private static Berth unboundIfEmpty(Berth berth) {
        return "".equals(berth.node()) ? new Berth(berth.instance(), null) : berth;
    }

    private static FromAgent.Inventory.Builder inventory(Resources total, Resources usedByOthers) {
        return FromAgent.Inventory.newBuilder().putAllTotal(total.asMap()).putAllUsedByOthers(usedByOthers.asMap());
    }
}
