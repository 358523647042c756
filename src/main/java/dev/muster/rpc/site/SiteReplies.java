package dev.muster.rpc.site;

import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Listing;
import dev.muster.model.Outcome;
import dev.muster.model.Probe;
import dev.muster.model.Problem;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.model.Room;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.proto.AgentProto.FromAgent;
import dev.muster.proto.collector.RoomReport;
import dev.muster.proto.site.SiteDescription;
import dev.muster.proto.site.SiteListing;
import dev.muster.proto.site.SiteLogs;
import dev.muster.rpc.AgentMessages;
import dev.muster.rpc.PeerText;
import dev.muster.rpc.ReportMessages;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Set;

/**
 * What a site answers. It is another program, so reading bounds and checks everything, and throws {@link
 * IllegalArgumentException} for a reply with any bad part: to leave that part out would say that it is not there.
 */
public final class SiteReplies {
    static final int MOST_NODES = 10_000;
    static final int MOST_COUNTERS = 256;
    static final int MOST_INSTANCES = 100_000;
    static final int MOST_ENDPOINTS = 1000;
    static final int LONGEST_LOG = 1 << 20;

    private SiteReplies() {}

    /** All but the state, and what goes with it. */
    public static SiteDescription.Builder describe(String identity) {
        return SiteDescription.newBuilder().setIdentity(identity).addAllSupports(Features.ALL);
    }

    public static SiteDescription describe(String identity, Probe probe) {
        SiteDescription.Builder site = describe(identity).setState(SiteDescription.State.NOT_READY);
        if (probe instanceof Probe.Healthy healthy)
            site.setState(SiteDescription.State.READY)
                    .setRoom(ReportMessages.write(healthy.room()))
                    .clearSupports()
                    .addAllSupports(Features.limitedTo(healthy.room().supports()));
        if (probe instanceof Probe.Starting starting)
            site.setState(SiteDescription.State.STARTING).setReason(starting.reason());
        if (probe instanceof Probe.Down down) site.setReason(down.reason());
        if (probe instanceof Probe.Unwatchable unwatchable) site.setReason(unwatchable.reason());
        return site.build();
    }

    public static Probe read(SiteDescription site) {
        String reason = site.getReason().isBlank() ? "." : ": " + PeerText.tidy(site.getReason());
        return switch (site.getState()) {
            case READY -> new Probe.Healthy(room(site));
            case STARTING -> new Probe.Starting("The site is starting" + reason);
            case NOT_READY -> new Probe.Down("The site says that it is not ready" + reason);
            case STATE_UNSPECIFIED, UNRECOGNIZED ->
                throw new InvalidField("state", "must be STARTING, READY or NOT_READY, was " + site.getStateValue());
        };
    }

    public static SiteListing write(Listing listing, List<Berth> berths) {
        return SiteListing.newBuilder()
                .setSightings(AgentMessages.write(listing.sightings()))
                .setWhole(listing.whole())
                .addAllAnswered(listing.answered())
                .addAllBerths(SiteRequests.write(berths))
                .build();
    }

    public static Listing read(SiteListing listing) {
        atMost("answered", listing.getAnsweredCount(), MOST_NODES);
        listing.getAnsweredList().forEach(node -> Require.name("answered", node));
        return new Listing(read(listing.getSightings()), listing.getWhole(), Set.copyOf(listing.getAnsweredList()));
    }

    /** One for each instance that it shows. One that the site does not name goes by its uid. */
    public static List<Berth> berths(SiteListing listing) {
        atMost("berths", listing.getBerthsCount(), MOST_INSTANCES);
        var named = new HashMap<String, Berth>();
        SiteRequests.read(listing.getBerthsList()).forEach(berth -> named.put(berth.uid(), berth));
        return read(listing.getSightings()).stream()
                .map(Sighting::uid)
                .map(uid -> named.getOrDefault(uid, new Berth(new Ref(Key.DEFAULT_NAMESPACE, uid, uid), null)))
                .toList();
    }

    public static List<Sighting> read(FromAgent.Sightings sightings) {
        atMost("sightings", sightings.getItemsCount(), MOST_INSTANCES);
        var tidied = FromAgent.Sightings.newBuilder();
        for (FromAgent.Sighting sighting : sightings.getItemsList()) {
            Require.name("sightings.uid", sighting.getUid());
            atMost("sightings.endpoints", sighting.getEndpointsCount(), MOST_ENDPOINTS);
            sighting.getEndpointsList().forEach(SiteReplies::check);
            tidied.addItems(sighting.toBuilder().setMessage(PeerText.tidy(sighting.getMessage())));
        }
        Require.distinct("sightings", sightings.getItemsList(), "uid", FromAgent.Sighting::getUid);
        return AgentMessages.read(tidied.build());
    }

    /** The text is the instance's own, so it is cut but not tidied. */
    public static Outcome<String> read(SiteLogs logs, Berth berth, int lines) {
        return switch (logs.getResultCase()) {
            case TEXT -> new Outcome.Ok<>(tail(logs.getText(), lines));
            case NO_LOGS ->
                new Outcome.Refused<>(new Problem(
                        ErrorCode.NOT_FOUND,
                        logs.getNoLogs().isBlank()
                                ? "The site has no logs of %s."
                                        .formatted(berth.instance().name())
                                : PeerText.tidy(logs.getNoLogs()),
                        "Run `muster describe instance %s` to see whether it has started."
                                .formatted(berth.instance().key().arguments())));
            case RESULT_NOT_SET -> throw new InvalidField("result", "must be text or no_logs");
        };
    }

    public static List<Usage> read(FromAgent.Usages usages) {
        atMost("usages", usages.getItemsCount(), MOST_INSTANCES);
        Require.distinct("usages", usages.getItemsList(), "uid", FromAgent.Usage::getUid);
        return AgentMessages.read(usages);
    }

    /** In a fixed order, so that a site that shuffles its answers causes no writes. */
    private static Room room(SiteDescription site) {
        Require.name("identity", site.getIdentity());
        RoomReport report = site.getRoom();
        atMost("room.nodes", report.getNodesCount(), MOST_NODES);
        atMost("room", Math.max(report.getTotalCount(), report.getUsedByOthersCount()), MOST_COUNTERS);
        for (RoomReport.Node node : report.getNodesList()) {
            Require.name("room.nodes.name", node.getName());
            atMost(
                    "room.nodes." + node.getName(),
                    Math.max(node.getTotalCount(), node.getUsedByOthersCount()),
                    MOST_COUNTERS);
        }
        Require.distinct("room.nodes", report.getNodesList(), "name", RoomReport.Node::getName);
        Room room = ReportMessages.roomOf(report);
        Require.that(!room.runs().isEmpty(), "room.runs", "must name at least one of process, container and vm");
        return new Room(
                room.total(),
                room.usedByOthers(),
                room.nodes().stream()
                        .sorted(Comparator.comparing(Room.Node::name))
                        .toList(),
                room.runs().stream().distinct().sorted().toList(),
                site.getIdentity(),
                Features.among(Set.copyOf(site.getSupportsList())));
    }

    private static void check(FromAgent.Sighting.Endpoint endpoint) {
        Require.name("sightings.endpoints.name", endpoint.getName());
        Require.that(
                endpoint.getHost().matches("[A-Za-z0-9_.:%-]{1,253}"),
                "sightings.endpoints.host",
                "must be a host name or an IP address");
    }

    private static String tail(String text, int lines) {
        int start = text.endsWith("\n") ? text.length() - 1 : text.length();
        for (int found = 0; found < lines && start >= 0; found++) start = text.lastIndexOf('\n', start - 1);
        int from = Math.min(text.length(), Math.max(start + 1, text.length() - LONGEST_LOG));
        return text.substring(from < text.length() && Character.isLowSurrogate(text.charAt(from)) ? from + 1 : from);
    }

    private static void atMost(String field, int count, int most) {
        if (count > most)
            throw new InvalidField(field, "may have %d entries at most, but has %d".formatted(most, count));
    }
}
