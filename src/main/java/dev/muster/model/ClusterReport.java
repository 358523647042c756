package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** What a cluster that reports on itself says of its health, its room and its nodes. A part that is left out stays as it was. */
public record ClusterReport(
        Health.@Nullable State health,
        @Default("") String reason,
        @Nullable Room room) {
    public static final String PROVIDER = "external";

    public ClusterReport {
        Require.that(
                health != Health.State.UNKNOWN && health != Health.State.UNWATCHABLE,
                "health",
                "must be Ready, Down or Unreachable");
        if (room != null) {
            Require.distinct("room.nodes", room.nodes(), "name", Room.Node::name);
            for (int i = 0; i < room.nodes().size(); i++)
                Require.name("room.nodes[" + i + "].name", room.nodes().get(i).name());
        }
    }
}
