package dev.muster.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Snapshot;
import dev.muster.core.Writes;
import dev.muster.model.Application;
import dev.muster.model.ApplicationSpec;
import dev.muster.model.Assignment;
import dev.muster.model.Berth;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Dependencies;
import dev.muster.model.Failover;
import dev.muster.model.Instance;
import dev.muster.model.InstanceSpec;
import dev.muster.model.Plot;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Run;
import dev.muster.model.Sighting;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.scenario.Database;
import dev.muster.scenario.Remote;
import dev.muster.simulation.check.Violation;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every rule of the checker can fail. Each has a bug here, which one of the first seeds must expose by that rule. */
class PlantedBugsTest {
    private static final int SEEDS = 30;

    /** A stop is confirmed, and not made. */
    static final Wiring LYING_STOPS = new Wiring() {
        @Override
        public List<Sighting> stop(Remote remote, List<Berth> berths) {
            return new Remote().stop(berths);
        }
    };

    @ParameterizedTest
    @EnumSource(Violation.Rule.class)
    void plantedBugIsCaught(Violation.Rule rule) {
        assertThat(LongStream.rangeClosed(1, SEEDS)
                        .mapToObj(seed -> catchThrowable(new Simulation(seed, bugAgainst(rule))::run))
                        .anyMatch(failure -> failure instanceof Violation violation && violation.rule == rule))
                .as("whether one of %d seeds fails by %s", SEEDS, rule)
                .isTrue();
    }

    private static Wiring bugAgainst(Violation.Rule rule) {
        return switch (rule) {
            case OVERCOMMITTED -> placing(status -> status.homeScheduler() != null);
            case PLACED_ON_DETACHED -> placing(status -> status.health().state().isOut());
            case OVERLOADED -> roomIsExaggerated();
            case WRITE_LOST ->
                new Wiring() {
                    @Override
                    public boolean repliesBeforeCommit() {
                        return true;
                    }
                };
            case COMMIT_LOST -> lastCommitIsNotFlushed();
            case SECOND_COPY -> atMostOneIsIgnored();
            case OUT_OF_ORDER -> outerOrderIsIgnored();
            case STARTED_UNBIDDEN ->
                new Wiring() {
                    @Override
                    public boolean ordersBeforeCommit() {
                        return true;
                    }
                };
            case UNRECORDED -> LYING_STOPS;
            case STALE_VIEW ->
                new Wiring() {
                    @Override
                    public List<Observation> reports(List<Observation> sent) {
                        return sent.stream()
                                .filter(report -> !(report instanceof Observation.InstancesSeen seen
                                        && seen.sightings().get(0).ready()))
                                .toList();
                    }
                };
            case NOT_CONVERGED -> startsAnOldVersion();
            case RESTLESS -> loadForgetsAllocations();
            case LEAKED ->
                new Wiring() {
                    @Override
                    public List<Plot> erase(Remote remote, List<Plot> plots) {
                        return plots;
                    }
                };
        };
    }

    /** Instances are stored on the first cluster that is chosen, whatever was decided. */
    private static Wiring placing(Predicate<ClusterStatus> choice) {
        return new Wiring() {
            @Override
            public Writes writes(Writes decided, Database database) {
                Cluster cluster = database.all(Cluster.class).stream()
                        .filter(each -> choice.test(each.status()))
                        .findFirst()
                        .orElse(null);
                if (cluster == null) return decided;
                return rebased(
                        decided,
                        database,
                        resource -> resource instanceof Instance instance ? on(cluster, instance) : resource);
            }
        };
    }

    private static Instance on(Cluster cluster, Instance instance) {
        InstanceSpec spec = instance.spec();
        return new Instance(
                instance.metadata(),
                new InstanceSpec(
                        spec.workload(),
                        spec.workloadUid(),
                        spec.index(),
                        spec.version(),
                        cluster.metadata().name(),
                        spec.clusterNamespace(),
                        cluster.uid(),
                        spec.node(),
                        spec.resources(),
                        spec.hostPorts(),
                        spec.score(),
                        spec.predecessorUid(),
                        spec.volume()),
                instance.status());
    }

    private static Wiring roomIsExaggerated() {
        return new Wiring() {
            @Override
            public List<Observation> reports(List<Observation> sent) {
                return sent.stream()
                        .map(report -> report instanceof Observation.RoomReported room
                                ? new Observation.RoomReported(room.cluster(), room.stamp(), doubled(room.room()))
                                : report)
                        .toList();
            }
        };
    }

    private static Room doubled(Room room) {
        List<Room.Node> nodes = room.nodes().stream()
                .map(node ->
                        new Room.Node(node.name(), node.ready(), node.total().plus(node.total()), Resources.NONE))
                .toList();
        return new Room(
                room.total().plus(room.total()), room.usedByOthers(), nodes, room.runs(), null, room.supports());
    }

    private static Wiring lastCommitIsNotFlushed() {
        return new Wiring() {
            private Database flushed = new Database();

            @Override
            public Writes writes(Writes decided, Database database) {
                flushed = database.copy();
                return decided;
            }

            @Override
            public Database recovered(Database database) {
                return flushed;
            }
        };
    }

    private static Wiring atMostOneIsIgnored() {
        return documents(document -> {
            if (!(document instanceof Workload workload)
                    || !workload.spec().run().volumes().isEmpty()) return document;
            WorkloadSpec spec = workload.spec();
            return new Workload(
                    workload.metadata(),
                    new WorkloadSpec(
                            spec.replicas(),
                            spec.per(),
                            spec.run(),
                            spec.resources(),
                            spec.placement(),
                            Failover.STANDARD,
                            spec.rollout(),
                            spec.disruption(),
                            spec.priority(),
                            spec.job(),
                            spec.deleteVolumes(),
                            spec.autoscale()),
                    workload.status());
        });
    }

    private static Wiring outerOrderIsIgnored() {
        return documents(document -> {
            if (!(document instanceof Application application)) return document;
            ApplicationSpec spec = application.spec();
            return new Application(
                    application.metadata(),
                    new ApplicationSpec(
                            spec.description(),
                            spec.components(),
                            spec.groups(),
                            Dependencies.NONE,
                            spec.placement(),
                            spec.payload()),
                    application.status());
        });
    }

    private static Wiring documents(UnaryOperator<Resource> change) {
        return new Wiring() {
            @Override
            public Command command(Command sent) {
                return sent instanceof Command.Put put ? new Command.Put(change.apply(put.resource()), false) : sent;
            }
        };
    }

    private static Wiring startsAnOldVersion() {
        return new Wiring() {
            private final Map<String, Run> first = new HashMap<>();

            @Override
            public List<Sighting> start(Remote remote, List<Assignment> assignments, Instant now) {
                return remote.start(assignments.stream().map(this::aged).toList(), now);
            }

            private Assignment aged(Assignment given) {
                Run run = first.computeIfAbsent(given.workload(), workload -> given.run());
                return new Assignment(
                        given.berth(),
                        given.workload(),
                        given.index(),
                        run,
                        given.resources(),
                        given.secrets(),
                        given.volume(),
                        given.retries(),
                        given.nodeBound());
            }
        };
    }

    /** So that each controller begins by writing what is stored already. */
    private static Wiring loadForgetsAllocations() {
        return new Wiring() {
            @Override
            public Snapshot loaded(Snapshot stored) {
                List<Resource> resources = stored.resources().stream()
                        .map(resource -> resource instanceof Cluster cluster
                                ? cluster.withStatus(cluster.status().withAllocation(Resources.NONE, 0))
                                : resource)
                        .toList();
                return new Snapshot(stored.revision(), resources, stored.unregistrations());
            }

            @Override
            public Writes writes(Writes decided, Database database) {
                return rebased(decided, database, UnaryOperator.identity());
            }
        };
    }

    /** The store checks that a row was as the controller remembers it, which would give these bugs away before the checker could. */
    private static Writes rebased(Writes decided, Database database, UnaryOperator<Resource> change) {
        List<Writes.Saved> saved = decided.saved().stream()
                .map(Writes.Saved::resource)
                .map(resource -> new Writes.Saved(
                        change.apply(resource),
                        database.find(resource.kind(), resource.key()).orElse(null)))
                .toList();
        return new Writes(
                saved,
                decided.removed(),
                decided.events(),
                decided.unregistrations(),
                decided.settledUnregistrations(),
                decided.summary());
    }
}
