package dev.muster.service.grpc;

import dev.muster.bus.AgentBus.Node;
import dev.muster.bus.StoreBus;
import dev.muster.model.Cluster;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Room;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** The {@link Admission} on a clock, with the store's word on which nodes each cluster had. */
final class AgentReturns {
    private final EventBus bus;
    private final Admission admission = new Admission();
    private final Map<Key, Future<List<String>>> earlierNodes = new HashMap<>();
    private final LongSupplier nanos;
    private final long beganNanos;

    AgentReturns(EventBus bus, LongSupplier nanos) {
        this.nanos = nanos;
        this.beganNanos = nanos.getAsLong();
        this.bus = bus;
    }

    /** Zero if it may join now. */
    Duration waitOf(Node node) {
        return Duration.ofMillis(admission.ask(node, now()));
    }

    void joinedElsewhere(Node node) {
        admission.arrived(node, now());
    }

    /** Never fails. */
    Future<Boolean> awaits(Key cluster) {
        if (admission.isFleetReturning(now()))
            return earlierNodes(cluster).map(nodes -> admission.awaits(cluster, nodes, now()));
        if (!earlierNodes.isEmpty()) earlierNodes.clear();
        return Future.succeededFuture(admission.awaits(cluster, List.of(), now()));
    }

    /** A look-up that failed is made again at the next poll. */
    private Future<List<String>> earlierNodes(Key cluster) {
        Future<List<String>> nodes = earlierNodes.get(cluster);
        if (nodes == null || nodes.failed()) {
            nodes = StoreBus.GET
                    .ask(bus, new StoreBus.Lookup(Kind.CLUSTER, cluster))
                    .map(found -> found.fold(resource -> readyNodes((Cluster) resource), problem -> List.<String>of()));
            earlierNodes.put(cluster, nodes);
        }
        return nodes.otherwise(List.of());
    }

    private static List<String> readyNodes(Cluster cluster) {
        Room room = cluster.status().room();
        return room == null
                ? List.of()
                : room.nodes().stream()
                        .filter(Room.Node::ready)
                        .map(Room.Node::name)
                        .toList();
    }

    private long now() {
        return (nanos.getAsLong() - beganNanos) / 1_000_000;
    }
}
