package dev.muster.provider.hosts.simulator;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.FakeSpec;
import dev.muster.model.Listing;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Probe;
import dev.muster.model.Ref;
import dev.muster.model.Room;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.IssuedMap;
import dev.muster.provider.hosts.Host;
import dev.muster.provider.hosts.HostCluster;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link HostCluster} of simulated nodes, behind the faults of its shape. No fault touches what already runs. */
final class SimulatedCluster {
    // Simulated nodes answer at once, so this never runs out.
    private static final Duration HOST_TIMEOUT = Duration.ofSeconds(1);

    private final History history;
    private final InstantSource clock;
    private final HostCluster hosts;
    private final List<SimulatedNode> nodes = new ArrayList<>(1);
    private final Map<String, Long> epochs = new HashMap<>(2);
    private List<Host> byName = List.of();
    private Shape shape;
    private @Nullable Future<Probe> probe;

    SimulatedCluster(Vertx vertx, Shape shape, History history, InstantSource clock) {
        this.shape = shape;
        this.history = history;
        this.clock = clock;
        this.hosts = new HostCluster(vertx, HOST_TIMEOUT, () -> Future.succeededFuture(byName), () -> {}, clock);
        resize();
    }

    void follow(Shape next) {
        if (next.revision() <= shape.revision()) return;
        shape = next;
        probe = null;
        nodes.forEach(node -> node.follow(next));
        resize();
    }

    Future<Probe> poll() {
        if (shape.fake().state() == FakeSpec.State.DOWN)
            return Future.succeededFuture(new Probe.Down("the simulated cluster says that it is down"));
        return reach(() -> {
            // Room changes only with the shape, and when a node that was taken away is forgotten. So an idle fleet's
            // polls allocate nothing for it.
            if (probe != null) return probe;
            Future<Probe> fresh = hosts.poll().map(this::withClusterCounters);
            if (fresh.result() instanceof Probe.Healthy healthy
                    && healthy.room().nodes().size() == nodes.size()) probe = fresh;
            return fresh;
        });
    }

    Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        return reach(authority, () -> hosts.start(authority, assignments));
    }

    /** Unlike a host that has fallen silent, a node that was taken away is known to run nothing. */
    Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        return reach(
                authority,
                () -> hosts.stop(authority, berths).map(shown -> {
                    if (shown.size() == berths.size()) return shown;
                    Set<String> answered = shown.stream().map(Sighting::uid).collect(Collectors.toSet());
                    var all = new ArrayList<>(shown);
                    for (Berth berth : berths) {
                        if (answered.contains(berth.uid())) continue;
                        history.stopped(shape.cluster(), berth, Objects.requireNonNullElse(berth.node(), ""), null);
                        all.add(SimulatedNode.stopped(berth));
                    }
                    return List.copyOf(all);
                }));
    }

    Future<Listing> list(Authority authority) {
        return reach(authority, () -> hosts.list(authority));
    }

    Future<Outcome<String>> logs(Berth berth, int lines) {
        return reach(() -> hosts.logs(berth, lines));
    }

    Future<List<Berth>> berths(Authority authority) {
        return reach(authority, () -> hosts.berths(authority));
    }

    Future<List<Usage>> usage(List<Berth> berths) {
        return reach(() -> hosts.usage(berths));
    }

    /** The data of a node that was taken away went with it. */
    Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        return reach(authority, () -> {
            Future<List<Plot>> gone = Future.succeededFuture(plots);
            for (SimulatedNode node : nodes) gone = gone.compose(rest -> node.erase(authority, rest));
            return gone;
        });
    }

    Future<Void> publish(Authority authority, NetworkMap map) {
        return reach(authority, () -> hosts.publish(authority, map));
    }

    List<IssuedMap> maps() {
        return hosts.maps();
    }

    Ref ref() {
        return shape.cluster();
    }

    boolean isIdle() {
        return nodes.stream().allMatch(SimulatedNode::isIdle);
    }

    Stream<Trace> traces() {
        return nodes.stream().flatMap(SimulatedNode::traces);
    }

    private <T> Future<T> reach(Authority authority, Supplier<Future<T>> call) {
        return reach(() -> {
            long newest = epochs.merge(authority.installation(), authority.epoch(), Math::max);
            return authority.epoch() < newest
                    ? Future.failedFuture("epoch %d is refused, because the simulated cluster has seen epoch %d"
                            .formatted(authority.epoch(), newest))
                    : call.get();
        });
    }

    private <T> Future<T> reach(Supplier<Future<T>> call) {
        return switch (shape.fake().state()) {
            case READY -> call.get();
            case DOWN -> Future.failedFuture("the simulated cluster is down");
            case UNREACHABLE -> Future.failedFuture("the simulated cluster refused the connection");
            case HUNG -> Promise.<T>promise().future();
        };
    }

    private void resize() {
        int wanted = shape.fake().nodes();
        if (nodes.size() == wanted) return;
        while (nodes.size() > wanted) nodes.remove(nodes.size() - 1).remove();
        while (nodes.size() < wanted) nodes.add(new SimulatedNode(nodes.size(), shape, history, clock));
        byName = List.copyOf(
                nodes.stream().sorted(Comparator.comparing(Host::name)).toList());
    }

    /** Nodes have CPU and memory. Every other declared counter belongs to the cluster as a whole. */
    private Probe withClusterCounters(Probe answer) {
        if (!(answer instanceof Probe.Healthy healthy)) return answer;
        Room room = healthy.room();
        return new Probe.Healthy(new Room(
                room.total().leastOf(shape.capacity()),
                room.usedByOthers(),
                room.nodes(),
                room.runs(),
                null,
                room.supports()));
    }
}
