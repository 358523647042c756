package dev.muster.rpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.core.Command;
import dev.muster.model.ClusterReport;
import dev.muster.model.Endpoint;
import dev.muster.model.Health;
import dev.muster.model.InstancePhase;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.proto.reports.ClusterStateReport;
import dev.muster.proto.reports.InstanceStateReport;
import dev.muster.proto.reports.ReportReceipt;
import dev.muster.proto.reports.ReportsProto;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads the reports of {@code reports.proto} as commands. Throws {@link InvalidField}. */
public final class StateMessages {
    public static final ServiceDescriptor SERVICE = ReportsProto.getDescriptor().findServiceByName("Reports");
    public static final Methods<InstanceStateReport, ReportReceipt> REPORT_INSTANCE = Methods.of(
            SERVICE, "ReportInstance", InstanceStateReport.getDefaultInstance(), ReportReceipt.getDefaultInstance());
    public static final Methods<ClusterStateReport, ReportReceipt> REPORT_CLUSTER = Methods.of(
            SERVICE, "ReportCluster", ClusterStateReport.getDefaultInstance(), ReportReceipt.getDefaultInstance());

    private static final int MOST_ENDPOINTS = 1000;

    private StateMessages() {}

    public static Command read(InstanceStateReport message) {
        InstancePhase phase = switch (message.getPhase()) {
            case PHASE_STARTING -> InstancePhase.STARTING;
            case PHASE_RUNNING -> InstancePhase.RUNNING;
            case PHASE_STOPPING -> InstancePhase.STOPPING;
            case PHASE_STOPPED -> InstancePhase.STOPPED;
            case PHASE_SUCCEEDED -> InstancePhase.SUCCEEDED;
            case PHASE_FAILED -> InstancePhase.FAILED;
            case PHASE_UNSPECIFIED, UNRECOGNIZED ->
                throw new InvalidField("phase", "must be starting, running, stopping, stopped, succeeded or failed");
        };
        Require.that(message.getEndpointsCount() <= MOST_ENDPOINTS, "endpoints", "must be at most " + MOST_ENDPOINTS);
        List<Endpoint> endpoints = message.getEndpointsList().stream()
                .map(endpoint -> new Endpoint(
                        PeerText.tidy(endpoint.getName()), PeerText.tidy(endpoint.getHost()), endpoint.getPort()))
                .toList();
        return new Command.Report(
                keyOf(message.getNamespace(), message.getName()),
                new Sighting(
                        PeerText.tidy(message.getUid()),
                        phase,
                        message.getReady(),
                        endpoints,
                        message.hasExitCode() ? message.getExitCode() : null,
                        message.getRestarts(),
                        message.getCrashes(),
                        PeerText.tidy(message.getMessage())));
    }

    public static Command read(ClusterStateReport message) {
        Health.State health = switch (message.getHealth()) {
            case STATE_UNSPECIFIED -> null;
            case STATE_READY -> Health.State.READY;
            case STATE_DOWN -> Health.State.DOWN;
            case STATE_UNREACHABLE -> Health.State.UNREACHABLE;
            case UNRECOGNIZED ->
                throw new InvalidField("health", "must be ready, down or unreachable, was " + message.getHealthValue());
        };
        return new Command.ReportCluster(
                keyOf(message.getNamespace(), message.getName()),
                new ClusterReport(
                        health,
                        PeerText.tidy(message.getReason()),
                        message.hasRoom() ? read(message.getRoom()) : null));
    }

    private static Room read(ClusterStateReport.Inventory room) {
        List<Room.Node> nodes = room.getNodesList().stream()
                .map(node -> new Room.Node(
                        node.getName(),
                        node.getReady(),
                        counters(node.getTotalMap()),
                        counters(node.getUsedByOthersMap())))
                .toList();
        return new Room(
                counters(room.getTotalMap()),
                counters(room.getUsedByOthersMap()),
                nodes,
                room.getRunsList().stream()
                        .map(StateMessages::runKind)
                        .distinct()
                        .toList());
    }

    /** People write these programs, so a name that is mistyped is refused and not dropped. */
    private static Resources counters(Map<String, Long> given) {
        Resources known = ReportMessages.counters(given);
        for (String name : given.keySet())
            Require.that(
                    known.has(name),
                    "counter " + name,
                    "is none of cpu, memory, eips, storage/TYPE, flavor/NAME and device/NAME");
        return known;
    }

    private static RunKind runKind(String name) {
        return Stream.of(RunKind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(
                        () -> new InvalidField("room.runs", "must be of process, container and vm, but has " + name));
    }

    private static Key keyOf(String namespace, String name) {
        Key key = ProfileMessages.keyOf(namespace, name);
        Require.name("namespace", key.namespace());
        Require.name("name", key.name());
        return key;
    }
}
