package dev.muster.provider.hosts.simulator;

import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.ErrorCode;
import dev.muster.model.Feature;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.NetworkMap;
import dev.muster.model.Outcome;
import dev.muster.model.Plot;
import dev.muster.model.Problem;
import dev.muster.model.Resources;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Usage;
import dev.muster.provider.Authority;
import dev.muster.provider.hosts.Host;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A host that keeps an agent's promises, and answers at once. */
final class SimulatedNode implements Host {
    private static final List<RunKind> EVERY_KIND = List.of(RunKind.values());

    private final int number;
    private final String name;
    private final History history;
    private final InstantSource clock;
    private final Map<String, SimulatedInstance> instances = new LinkedHashMap<>();
    private Shape shape;

    /** Whether an instance may be waiting for a volume. */
    private boolean contended;

    /** Numbers count from 0, and names from {@code node-1}. */
    SimulatedNode(int number, Shape shape, History history, InstantSource clock) {
        this.number = number;
        this.name = ("node-" + (number + 1)).intern();
        this.shape = shape;
        this.history = history;
        this.clock = clock;
    }

    void follow(Shape next) {
        shape = next;
        Instant now = clock.instant();
        instances.values().forEach(instance -> instance.follow(next.fake(), now));
    }

    /** The node is taken away, and what ran on it is lost. */
    void remove() {
        instances.values().forEach(instance -> history.lost(shape.cluster(), instance.assignment.berth()));
        instances.clear();
    }

    boolean isIdle() {
        return instances.isEmpty();
    }

    Stream<Trace> traces() {
        Instant now = clock.instant();
        return instances.values().stream()
                .map(instance -> new Trace(
                        shape.cluster(),
                        instance.assignment.berth().instance(),
                        instance.assignment.workload(),
                        instance.assignment.index(),
                        name,
                        instance.show(now).phase(),
                        1 + history.earlierStarts(shape.cluster(), instance.assignment.berth())));
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Future<Inventory> inventory() {
        Resources total = shape.shareOf(number);
        return Future.succeededFuture(new Inventory(total, shape.loadOn(total), EVERY_KIND, Feature.ALL));
    }

    @Override
    public Future<List<Sighting>> start(Authority authority, List<Assignment> assignments) {
        Instant now = clock.instant();
        return Future.succeededFuture(assignments.stream()
                .map(assignment -> start(authority.installation(), assignment, now))
                .toList());
    }

    @Override
    public Future<List<Sighting>> stop(Authority authority, List<Berth> berths) {
        var sightings = new ArrayList<Sighting>();
        for (Berth berth : berths) {
            SimulatedInstance instance = instances.remove(berth.uid());
            history.stopped(shape.cluster(), berth, name, instance == null ? null : instance.assignment);
            sightings.add(stopped(berth));
        }
        return Future.succeededFuture(List.copyOf(sightings));
    }

    @Override
    public Future<List<Sighting>> list(Authority authority) {
        Instant now = clock.instant();
        if (contended) handOverVolumes(now);
        return Future.succeededFuture(instances.values().stream()
                .filter(instance -> instance.installation.equals(authority.installation()))
                .map(instance -> instance.show(now))
                .toList());
    }

    @Override
    public Future<Outcome<String>> logs(Berth berth, int lines) {
        SimulatedInstance instance = instances.get(berth.uid());
        return Future.succeededFuture(
                instance != null
                        ? new Outcome.Ok<>(instance.logs(name, lines, clock.instant()))
                        : new Outcome.Refused<>(new Problem(
                                ErrorCode.NOT_FOUND,
                                "Instance %s is not on simulated node %s, so it has no logs there."
                                        .formatted(berth.instance().name(), name),
                                "A simulated instance has logs from its start until its stop.")));
    }

    @Override
    public Future<List<Berth>> berths(Authority authority) {
        return Future.succeededFuture(instances.values().stream()
                .filter(instance -> instance.installation.equals(authority.installation()))
                .map(instance -> instance.assignment.berth())
                .toList());
    }

    @Override
    public Future<List<Usage>> usage(List<Berth> berths) {
        Instant now = clock.instant();
        return Future.succeededFuture(berths.stream()
                .map(berth -> instances.get(berth.uid()))
                .filter(instance -> instance != null && instance.isRunning(now))
                .map(instance -> SimulatedUsage.of(instance.assignment, now))
                .toList());
    }

    /** It keeps no data, so all that are not in use here are gone. */
    @Override
    public Future<List<Plot>> erase(Authority authority, List<Plot> plots) {
        Instant now = clock.instant();
        return Future.succeededFuture(plots.stream()
                .filter(plot -> (plot.node() != null && !plot.node().equals(name))
                        || users(authority.installation(), plot.key(), now)
                                .findAny()
                                .isEmpty())
                .toList());
    }

    /** Nothing here reads the map. The cluster keeps it for observers. */
    @Override
    public Future<Void> publish(Authority authority, NetworkMap map) {
        return Future.succeededFuture();
    }

    static Sighting stopped(Berth berth) {
        return Sighting.of(berth.uid(), InstancePhase.STOPPED, false);
    }

    private Sighting start(String installation, Assignment assignment, Instant now) {
        Berth berth = assignment.berth();
        if (history.isStopped(shape.cluster(), berth)) return stopped(berth);
        SimulatedInstance instance = instances.get(berth.uid());
        if (instance == null) {
            instance = new SimulatedInstance(installation, assignment, shape.fake(), now);
            instances.put(berth.uid(), instance);
            contended |= instance.isWaiting();
        }
        if (instance.isWaiting()) handOverVolumes(now);
        return instance.show(now);
    }

    private void handOverVolumes(Instant now) {
        contended = false;
        for (SimulatedInstance instance : instances.values()) {
            if (!instance.isWaiting()) continue;
            if (users(instance.installation, instance.volume(), now).allMatch(SimulatedInstance::isWaiting))
                instance.begin(shape.fake(), now);
            else contended = true;
        }
    }

    private Stream<SimulatedInstance> users(String installation, @Nullable Key volume, Instant now) {
        return instances.values().stream()
                .filter(instance -> Objects.equals(instance.volume(), volume)
                        && instance.installation.equals(installation)
                        && !instance.isFinished(now));
    }
}
