package dev.muster.provider.hosts.simulator;

import dev.muster.bus.Empty;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Ref;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.IssuedMap;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** The simulated clusters, by uid. It belongs to one event loop. */
final class Simulator implements SimulatorCalls {
    private static final int MOST_ABANDONED = 1000;

    private final Vertx vertx;
    private final InstantSource clock;
    private final History history = new History();
    private final Map<String, SimulatedCluster> clusters = new HashMap<>();

    // Unregistered while instances ran on them. The latest are kept, for an observer to see what was left behind.
    private final Set<String> abandoned = new LinkedHashSet<>();

    Simulator(Vertx vertx, InstantSource clock) {
        this.vertx = vertx;
        this.clock = clock;
    }

    @Override
    public Future<Probe> poll(Shape shape) {
        return cluster(shape).poll();
    }

    @Override
    public Future<List<Sighting>> start(Shape shape, Authority authority, List<Assignment> assignments) {
        return cluster(shape).start(authority, assignments);
    }

    @Override
    public Future<List<Sighting>> stop(Shape shape, Authority authority, List<Berth> berths) {
        return cluster(shape).stop(authority, berths);
    }

    @Override
    public Future<Listing> list(Shape shape, Authority authority) {
        return cluster(shape).list(authority);
    }

    @Override
    public Future<Outcome<String>> logs(Shape shape, Berth berth, int lines) {
        return cluster(shape).logs(berth, lines);
    }

    @Override
    public Future<List<Berth>> berths(Shape shape, Authority authority) {
        return cluster(shape).berths(authority);
    }

    @Override
    public Future<List<Usage>> usage(Shape shape, List<Berth> berths) {
        return cluster(shape).usage(berths);
    }

    @Override
    public Future<List<Plot>> erase(Shape shape, Authority authority, List<Plot> plots) {
        return cluster(shape).erase(authority, plots);
    }

    @Override
    public Future<Empty> publish(Shape shape, Authority authority, NetworkMap map) {
        return cluster(shape).publish(authority, map).map(Empty.VALUE);
    }

    @Override
    public Future<Empty> forget(String clusterUid) {
        SimulatedCluster cluster = clusters.get(clusterUid);
        if (cluster == null || cluster.isIdle()) {
            clusters.remove(clusterUid);
        } else if (abandoned.add(clusterUid) && abandoned.size() > MOST_ABANDONED) {
            String oldest = abandoned.iterator().next();
            abandoned.remove(oldest);
            clusters.remove(oldest);
        }
        return Future.succeededFuture(Empty.VALUE);
    }

    /** Every copy that runs, and the latest that were stopped. */
    Stream<Trace> traces() {
        return Stream.concat(clusters.values().stream().flatMap(SimulatedCluster::traces), history.stops());
    }

    /** Gives each cluster with each of the network maps that it keeps. */
    void forEachMap(BiConsumer<Ref, IssuedMap> observer) {
        clusters.values().forEach(cluster -> cluster.maps().forEach(map -> observer.accept(cluster.ref(), map)));
    }

    private SimulatedCluster cluster(Shape shape) {
        SimulatedCluster cluster = clusters.computeIfAbsent(
                shape.cluster().uid(), uid -> new SimulatedCluster(vertx, shape, history, clock));
        cluster.follow(shape);
        return cluster;
    }
}
