package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A cluster with the room that is left on it.
 *
 * @param free its limit less Muster's reservations
 * @param nodes those that can take an instance; {@code null} where instances are not bound to nodes
 */
public record Site(
        Cluster cluster,
        Resources limit,
        Resources free,
        int instances,
        @Nullable List<NodeRoom> nodes) {
    /** The counters that a node has, with what is left of each. */
    public record NodeRoom(String name, Resources free) {}

    public static Site of(
            Cluster cluster, Resources reserved, int instances, Function<String, Resources> reservedOnNode) {
        Room room = cluster.status().room();
        List<NodeRoom> nodes = room == null || room.nodes().isEmpty()
                ? null
                : room.nodes().stream()
                        .filter(Room.Node::ready)
                        .map(node -> new NodeRoom(
                                node.name(),
                                node.total().minus(node.usedByOthers()).minus(reservedOnNode.apply(node.name()))))
                        .toList();
        Resources limit = cluster.limit();
        return new Site(cluster, limit, limit.minus(reserved), instances, nodes);
    }

    public String uid() {
        return cluster.uid();
    }

    /** This site with one more instance. */
    public Site with(Seat seat) {
        List<NodeRoom> rest = nodes;
        if (nodes != null) {
            rest = new ArrayList<>(nodes);
            rest.replaceAll(node -> node.name().equals(seat.node())
                    ? new NodeRoom(node.name(), node.free().minus(seat.resources()))
                    : node);
        }
        return new Site(cluster, limit, free.minus(seat.resources()), instances + 1, rest);
    }
}
