package dev.muster.rpc.site;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Plot;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.proto.AgentProto.ToAgent;
import dev.muster.proto.site.SiteBerth;
import dev.muster.proto.site.SiteRunRequest;
import dev.muster.proto.site.SiteVolumes;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.PeerText;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** What Muster sends a site. Reading throws {@link InvalidField}. */
public final class SiteRequests {
    private static final Set<String> KNOWN = Set.copyOf(Features.ALL);

    private SiteRequests() {}

    public static SiteBerth write(Berth berth) {
        return SiteBerth.newBuilder()
                .setInstance(AgentMessages.write(berth))
                .setNode(Objects.requireNonNullElse(berth.node(), ""))
                .build();
    }

    public static List<SiteBerth> write(List<Berth> berths) {
        return berths.stream().map(SiteRequests::write).toList();
    }

    public static SiteRunRequest.Item write(Shipment.Item item) {
        return SiteRunRequest.Item.newBuilder()
                .setAssignment(item.message())
                .setNode(Objects.requireNonNullElse(item.berth().node(), ""))
                .build();
    }

    public static SiteVolumes writePlots(List<Plot> plots) {
        var message = SiteVolumes.newBuilder();
        plots.forEach(plot -> message.addItemsBuilder()
                .setVolume(AgentMessages.write(plot))
                .setNode(Objects.requireNonNullElse(plot.node(), "")));
        return message.build();
    }

    public static List<Plot> read(SiteVolumes volumes) {
        return volumes.getItemsList().stream()
                .map(item -> AgentMessages.read(item.getVolume(), item.getNode()))
                .toList();
    }

    public static Berth read(SiteBerth berth) {
        return read(berth.getInstance(), berth.getNode());
    }

    public static List<Berth> read(List<SiteBerth> berths) {
        return berths.stream().map(SiteRequests::read).toList();
    }

    public static Assignment read(SiteRunRequest.Item item) {
        Berth berth = read(item.getAssignment().getInstance(), item.getNode());
        Set<String> unknown = Features.lacking(item.getAssignment(), KNOWN);
        Require.that(unknown.isEmpty(), "assignment", "has fields that this site does not know: " + unknown);
        return AgentMessages.read(item.getAssignment(), item.getNode()).at(berth);
    }

    private static Berth read(ToAgent.Instance instance, String node) {
        Require.name("instance.namespace", instance.getNamespace());
        Require.name("instance.uid", instance.getUid());
        // An instance's name is its workload's and more, so it can be longer than a name may be.
        Require.that(
                !instance.getName().isBlank()
                        && PeerText.tidy(instance.getName()).equals(instance.getName()),
                "instance.name",
                "must be one short line of text");
        if (!node.isEmpty()) Require.name("node", node);
        return new Berth(
                new Ref(instance.getNamespace(), instance.getName(), instance.getUid()), node.isEmpty() ? null : node);
    }
}
