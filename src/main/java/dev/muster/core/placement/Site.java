package dev.muster.core.placement;

import dev.muster.model.Cluster;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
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
    /**
     * What is left of the counters that a node has.
     *
     * @param ports the host's ports that instances have claimed by number
     */
    public record NodeRoom(String name, Resources free, List<Integer> ports, Room.Gaps lacks) {
        NodeRoom with(Seat seat) {
            return new NodeRoom(
                    name,
                    free.minus(seat.resources()),
                    seat.ports().isEmpty()
                            ? ports
                            : Stream.concat(ports.stream(), seat.ports().stream())
                                    .toList(),
                    lacks);
        }
    }

    /** The function gives all that Muster holds on a node, as one seat. */
    public static Site of(Cluster cluster, Resources reserved, int instances, Function<String, Seat> heldOnNode) {
        Room room = cluster.status().room();
        List<NodeRoom> nodes = null;
        if (room != null && !room.nodes().isEmpty()) {
            nodes = new ArrayList<>(room.nodes().size());
            for (Room.Node node : room.nodes()) {
                if (!node.ready() || cluster.status().isCordoned(node.name())) continue;
                Seat held = heldOnNode.apply(node.name());
                nodes.add(new NodeRoom(
                        node.name(),
                        node.total().minus(node.usedByOthers()).minus(held.resources()),
                        held.ports(),
                        node.lacks()));
            }
        }
        Resources limit = cluster.limit();
        return new Site(cluster, limit, limit.minus(reserved), instances, nodes);
    }

    public String uid() {
        return cluster.uid();
    }

    /** This site with that node alone. With no node, or where instances are not bound to nodes, the whole site. */
    public Site onNode(@Nullable String node) {
        return node == null || nodes == null
                ? this
                : new Site(
                        cluster,
                        limit,
                        free,
                        instances,
                        nodes.stream().filter(each -> each.name().equals(node)).toList());
    }

    /** This site with one more instance. */
    public Site with(Seat seat) {
        List<NodeRoom> rest = nodes;
        if (nodes != null) {
            rest = new ArrayList<>(nodes);
            rest.replaceAll(node -> node.name().equals(seat.node()) ? node.with(seat) : node);
        }
        return new Site(cluster, limit, free.minus(seat.resources()), instances + 1, rest);
    }
}
