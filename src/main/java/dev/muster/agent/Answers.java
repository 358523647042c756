package dev.muster.agent;

import dev.muster.bus.AgentBus;
import dev.muster.model.Berth;
import dev.muster.model.Plot;
import dev.muster.model.Sighting;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.AgentProto.FromAgent.Answer;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.provider.Authority;
import dev.muster.provider.hosts.Host;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.MapMessages;
import dev.muster.rpc.site.Features;
import io.vertx.core.Future;
import java.util.List;

/** Makes Muster's calls on a host, and turns each outcome into an answer. */
final class Answers {
    /** Muster gives up on slow calls and makes new ones, so its own bound does not protect a host that is stuck. */
    private static final int MOST_CALLS = 128;

    private final Host host;
    private int inFlight;

    Answers(Host host) {
        this.host = host;
    }

    /** Never fails. */
    Future<Answer> answer(ToAgent.Call call) {
        inFlight++;
        return Future.succeededFuture(call)
                .compose(this::make)
                .otherwise(cause -> Answer.newBuilder().setFailure(Crashes.reason(cause)))
                .map(answer -> answer.setCall(call.getId()).build())
                .onComplete(done -> inFlight--);
    }

    private Future<Answer.Builder> make(ToAgent.Call call) {
        if (inFlight > MOST_CALLS && !call.hasInventory()) {
            return Future.failedFuture("The agent is overloaded: %d calls are waiting.".formatted(MOST_CALLS));
        }
        return switch (call.getRequestCase()) {
            case INVENTORY -> host.inventory().map(Answers::inventory);
            case START -> start(call.getStart()).map(Answers::sightings);
            case STOP -> stop(call.getStop()).map(Answers::sightings);
            case LIST -> host.list(authority(call.getList().getAuthority())).map(Answers::sightings);
            case LOGS -> logs(call.getLogs());
            case NAME ->
                host.berths(authority(call.getName().getAuthority()))
                        .map(berths -> Answer.newBuilder().setInstances(AgentMessages.writeInstances(berths)));
            case USAGE ->
                host.usage(berths(call.getUsage().getInstancesList()))
                        .map(usage -> Answer.newBuilder().setUsages(AgentMessages.writeUsages(usage)));
            case ERASE -> erase(call.getErase());
            case PUBLISH ->
                host.publish(
                                authority(call.getPublish().getAuthority()),
                                MapMessages.read(call.getPublish().getMap()))
                        .map(done -> Answer.newBuilder().setDone(FromAgent.Done.getDefaultInstance()));
            case REQUEST_NOT_SET ->
                Future.failedFuture("The agent does not know this call. Upgrade it to the server's version.");
        };
    }

    private Future<List<Sighting>> start(ToAgent.Start start) {
        return host.start(
                authority(start.getAuthority()),
                start.getAssignmentsList().stream()
                        .map(one -> AgentMessages.read(one, host.name()))
                        .toList());
    }

    private Future<List<Sighting>> stop(ToAgent.Stop stop) {
        return host.stop(authority(stop.getAuthority()), berths(stop.getInstancesList()));
    }

    private Future<Answer.Builder> erase(ToAgent.Erase erase) {
        List<Plot> plots = erase.getVolumesList().stream()
                .map(volume -> AgentMessages.read(volume, host.name()))
                .toList();
        return host.erase(authority(erase.getAuthority()), plots)
                .map(gone -> Answer.newBuilder()
                        .setErased(FromAgent.Volumes.newBuilder()
                                .addAllItems(
                                        gone.stream().map(AgentMessages::write).toList())));
    }

    private List<Berth> berths(List<ToAgent.Instance> instances) {
        return instances.stream()
                .map(one -> AgentMessages.read(one, host.name()))
                .toList();
    }

    private Future<Answer.Builder> logs(ToAgent.ReadLogs logs) {
        return host.logs(AgentMessages.read(logs.getInstance(), host.name()), logs.getLines())
                .map(outcome -> outcome.fold(
                        text -> Answer.newBuilder().setLogs(text),
                        problem -> Answer.newBuilder().setNoLogs(problem.detail())));
    }

    private static Authority authority(ToAgent.Authority authority) {
        return new Authority(authority.getInstallation(), authority.getEpoch());
    }

    private static Answer.Builder inventory(Host.Inventory inventory) {
        var offer =
                new AgentBus.Offer(inventory.total(), inventory.usedByOthers(), inventory.runs(), Features.OF_AGENT);
        return Answer.newBuilder().setInventory(AgentMessages.write(offer));
    }

    private static Answer.Builder sightings(List<Sighting> sightings) {
        return Answer.newBuilder().setSightings(AgentMessages.write(sightings));
    }
}
