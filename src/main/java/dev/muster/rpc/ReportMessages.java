package dev.muster.rpc;

import dev.muster.core.Observation.HealthReported;
import dev.muster.core.Observation.RoomReported;
import dev.muster.core.Observation.Stamp;
import dev.muster.model.Capacity;
import dev.muster.model.Feature;
import dev.muster.model.Health;
import dev.muster.model.InvalidField;
import dev.muster.model.Key;
import dev.muster.model.Ref;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Spelling;
import dev.muster.proto.centaurus.ClusterState;
import dev.muster.proto.collector.RoomReport;
import dev.muster.proto.collector.WatchedCluster;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** A collector's reports of health and room, to and from their messages. Reading throws {@link InvalidField}. */
public final class ReportMessages {
    private static final long READY = 1;
    private static final long DOWN = 2;
    private static final long UNREACHABLE = 3;

    private ReportMessages() {}

    public static ClusterState write(Key cluster, Stamp stamp, Health.State state, String reason) {
        return ClusterState.newBuilder()
                .setNameSpace(cluster.namespace())
                .setName(cluster.name())
                .setState(
                        switch (state) {
                            case READY -> READY;
                            case DOWN -> DOWN;
                            case UNREACHABLE -> UNREACHABLE;
                            case UNKNOWN, STARTING, UNWATCHABLE -> 0;
                        })
                .setUnwatchable(state == Health.State.UNWATCHABLE)
                .setStarting(state == Health.State.STARTING)
                .setReason(PeerText.tidy(reason))
                .setUid(stamp.clusterUid())
                .setIncarnation(stamp.incarnation())
                .setSequence(stamp.sequence())
                .build();
    }

    public static HealthReported read(ClusterState message) {
        Key cluster = ProfileMessages.keyOf(message.getNameSpace(), message.getName());
        Require.name("NameSpace", cluster.namespace());
        Require.name("Name", cluster.name());
        Health.State state = stateOf(message);
        Stamp stamp = message.getIncarnation().isEmpty()
                ? null
                : stampOf(message.getUid(), message.getIncarnation(), message.getSequence());
        String reason = state == Health.State.READY ? "" : PeerText.tidy(message.getReason());
        if (reason.isBlank() && state != Health.State.READY) {
            reason = "A collector reported it %s.".formatted(Spelling.of(state).toLowerCase(Locale.ROOT));
        }
        return new HealthReported(cluster, stamp, state, reason);
    }

    public static RoomReport write(Ref cluster, long sequence, Room room) {
        return write(room).setCluster(write(cluster)).setSequence(sequence).build();
    }

    public static RoomReport.Builder write(Room room) {
        var report = RoomReport.newBuilder()
                .setIdentity(Objects.requireNonNullElse(room.identity(), ""))
                .putAllTotal(room.total().asMap())
                .putAllUsedByOthers(room.usedByOthers().asMap())
                .addAllRuns(write(room.runs()))
                .addAllSupports(Feature.spell(room.supports()));
        for (Room.Node node : room.nodes()) {
            report.addNodes(RoomReport.Node.newBuilder()
                    .setName(node.name())
                    .setReady(node.ready())
                    .putAllTotal(node.total().asMap())
                    .putAllUsedByOthers(node.usedByOthers().asMap())
                    .addAllCannotRun(write(node.lacks().runs()))
                    .addAllLacks(Feature.spell(node.lacks().features())));
        }
        return report;
    }

    private static List<RoomReport.Run> write(List<RunKind> kinds) {
        return kinds.stream()
                .map(kind -> switch (kind) {
                    case PROCESS -> RoomReport.Run.RUN_PROCESS;
                    case CONTAINER -> RoomReport.Run.RUN_CONTAINER;
                    case VM -> RoomReport.Run.RUN_VM;
                })
                .toList();
    }

    public static RoomReported read(String incarnation, RoomReport report) {
        Ref cluster = read(report.getCluster());
        return new RoomReported(
                cluster.key(), stampOf(cluster.uid(), incarnation, report.getSequence()), roomOf(report));
    }

    public static Room roomOf(RoomReport report) {
        var nodes = new ArrayList<Room.Node>();
        for (RoomReport.Node node : report.getNodesList()) {
            Require.that(
                    !node.getName().isEmpty() && PeerText.tidy(node.getName()).equals(node.getName()),
                    "nodes.name",
                    "must be one short line of text");
            nodes.add(new Room.Node(
                    node.getName(),
                    node.getReady(),
                    counters(node.getTotalMap()),
                    counters(node.getUsedByOthersMap()),
                    gaps(node)));
        }

        return new Room(
                counters(report.getTotalMap()),
                counters(report.getUsedByOthersMap()),
                nodes,
                kinds(report.getRunsList()),
                report.getIdentity().isEmpty() ? null : PeerText.tidy(report.getIdentity()),
                Feature.among(report.getSupportsList()));
    }

    private static Room.Gaps gaps(RoomReport.Node node) {
        return node.getCannotRunCount() + node.getLacksCount() == 0
                ? Room.Gaps.NONE
                : new Room.Gaps(kinds(node.getCannotRunList()), Feature.among(node.getLacksList()));
    }

    private static List<RunKind> kinds(List<RoomReport.Run> written) {
        var runs = new ArrayList<RunKind>();
        for (RoomReport.Run run : written) {
            if (run == RoomReport.Run.RUN_PROCESS) runs.add(RunKind.PROCESS);
            if (run == RoomReport.Run.RUN_CONTAINER) runs.add(RunKind.CONTAINER);
            if (run == RoomReport.Run.RUN_VM) runs.add(RunKind.VM);
        }
        return runs;
    }

    public static WatchedCluster write(Ref cluster) {
        return WatchedCluster.newBuilder()
                .setNamespace(cluster.namespace())
                .setName(cluster.name())
                .setUid(cluster.uid())
                .build();
    }

    public static Ref read(WatchedCluster cluster) {
        return new Ref(cluster.getNamespace(), cluster.getName(), cluster.getUid());
    }

    private static Health.State stateOf(ClusterState message) {
        if (message.getState() == READY) return Health.State.READY;
        if (message.getState() == DOWN) return Health.State.DOWN;
        if (message.getState() == UNREACHABLE) return Health.State.UNREACHABLE;
        if (message.getState() == 0 && message.getUnwatchable()) return Health.State.UNWATCHABLE;
        if (message.getState() == 0 && message.getStarting()) return Health.State.STARTING;
        throw new InvalidField("State", "must be 1 (ready), 2 (down) or 3 (unreachable), was " + message.getState());
    }

    private static Stamp stampOf(String uid, String incarnation, long sequence) {
        Require.name("Uid", uid);
        Require.name("Incarnation", incarnation);
        // The controller keeps a stamp for each cluster, and they all share one incarnation.
        return new Stamp(uid, incarnation.intern(), sequence);
    }

    /** Going through the document form checks that the counters can be stored, and drops those of unknown kinds. */
    static Resources counters(Map<String, Long> counters) {
        return counters.isEmpty()
                ? Resources.NONE
                : Capacity.of(Resources.of(counters)).counters();
    }
}
