package dev.muster.service.grpc;

import dev.muster.bus.AgentBus.Node;
import dev.muster.model.Key;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The connected agents, by cluster and node name. */
final class AgentRoster {

    private final Map<Key, SortedMap<String, AgentStream>> clusters = new HashMap<>();

    /** While the server is new: for each cluster that was asked about or has had an agent, its first one. */
    private final Map<Key, Promise<Void>> firstArrivals = new HashMap<>();

    private final String life = UUID.randomUUID().toString();
    private long changes;
    private boolean serverIsNew = true;

    void open(Vertx vertx) {
        vertx.setTimer(Admission.QUIET_MILLIS, timer -> {
            serverIsNew = false;
            firstArrivals.values().forEach(Promise::tryComplete);
            firstArrivals.clear();
        });
    }

    /** Completes at once, unless the cluster's agents may still be on their way back after our own restart. */
    Future<Void> settled(Key cluster) {
        return serverIsNew ? firstArrival(cluster).future() : Future.succeededFuture();
    }

    void add(AgentStream stream) {
        Key cluster = stream.node().cluster();
        clusters.computeIfAbsent(cluster, key -> new TreeMap<>())
                .put(stream.node().name(), stream);
        changes++;
        arrived(cluster);
    }

    /** An agent of the cluster has joined this server, or another member. */
    void arrived(Key cluster) {
        if (serverIsNew) firstArrival(cluster).tryComplete();
    }

    /** Another after each change. */
    String version() {
        return life + "/" + changes;
    }

    void remove(AgentStream stream) {
        SortedMap<String, AgentStream> nodes = clusters.get(stream.node().cluster());
        if (nodes == null) return;
        nodes.remove(stream.node().name(), stream);
        changes++;
        if (nodes.isEmpty()) clusters.remove(stream.node().cluster());
    }

    @Nullable
    AgentStream find(Node node) {
        SortedMap<String, AgentStream> nodes = clusters.get(node.cluster());
        return nodes == null ? null : nodes.get(node.name());
    }

    List<AgentStream> of(Key cluster) {
        return List.copyOf(
                clusters.getOrDefault(cluster, Collections.emptySortedMap()).values());
    }

    List<AgentStream> all() {
        return clusters.values().stream()
                .flatMap(nodes -> nodes.values().stream())
                .toList();
    }

    private Promise<Void> firstArrival(Key cluster) {
        return firstArrivals.computeIfAbsent(cluster, key -> Promise.promise());
    }
}
