package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Reply;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.ErrorCode;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Sighting;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Actual state follows wanted state, whoever changed it. */
class UpkeepTest {
    private static final String VERSION_TWO = "run: {process: {command: [serve, two]}}";

    @Test
    void instanceThatCrashesAtEveryStartIsTriedOnAnotherCluster() {
        var world = World.withClusters("east", "west");
        world.remote("east").crashes = assignment -> true;
        world.workload("web", "");
        assertThat(world.status("web").reason()).contains("on east: exited with 1: no such config file");

        assertThat(world.advanceSeconds(15).placements("web")).containsExactly("west:Running");
        assertThat(world.status("web").lastFailure().message()).contains("no such config file");
    }

    @Test
    void instanceThatCrashesEverywhereMovesEverMoreSlowly() {
        var world = World.withClusters("east", "west");
        world.remote("east").crashes = assignment -> true;
        world.remote("west").crashes = assignment -> true;
        world.workload("web", "").advance(Duration.ofMinutes(30));
        assertThat(world.remote("east").starts + world.remote("west").starts).isBetween(8, 15);
        assertThat(world.runningOn("web")).hasSize(1);
        assertThat(world.status("web").code()).isEqualTo(WaitCode.CRASHING);
    }

    @Test
    void crashingInstanceWithNowhereElseToGoStaysWhereItIs() {
        var world = World.withClusters("east");
        world.remote("east").crashes = assignment -> true;
        assertThat(world.workload("web", "").advanceSeconds(600).remote("east").starts)
                .isEqualTo(1);
    }

    @Test
    void instancesThatVanishFromTheirClusterAreStartedAgain() {
        var world = World.withClusters("east").workload("web", "replicas: 2");
        world.remote("east").running.clear();
        assertThat(world.advanceSeconds(6).servingOn("web")).hasSize(2);
    }

    @Test
    void deletedInstanceIsReplacedUnderItsIndex() {
        var world = World.withClusters("east").workload("web", "replicas: 3");
        Instance second = world.instances("web").get(1);
        assertThat(world.accepted(new Command.Delete(Kind.INSTANCE, second.key(), false))
                        .effect())
                .isEqualTo(Reply.Effect.DELETING);
        assertThat(world.instances("web"))
                .doesNotContain(second)
                .extracting(instance -> instance.spec().index())
                .containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void scalingDownDropsReplicasThatDoNotServeFirst() {
        var world = World.withClusters("east", "west")
                .workload("web", "replicas: 4")
                .link(Remote.Link.DOWN, "east")
                .advanceSeconds(5);
        world.accepted(new Command.Scale(World.key("web"), 2));
        assertThat(world.placements("web"))
                .containsExactly("east:Stopping", "east:Stopping", "west:Running", "west:Running");
    }

    @Test
    void newVersionReplacesInstancesOneByOneAndNeverDropsBelowTheCount() {
        var world = World.withClusters("east", "west").workload("web", "replicas: 3");
        world.remote("east").startDelay = Duration.ofSeconds(8);
        world.remote("west").startDelay = Duration.ofSeconds(8);
        world.advanceSeconds(10).always(() -> {
            assertThat(world.servingOn("web")).hasSizeGreaterThanOrEqualTo(3);
            assertThat(world.runningOn("web")).hasSizeLessThanOrEqualTo(4);
        });
        world.workload("web", VERSION_TWO).advanceSeconds(60);
        assertThat(world.instances("web"))
                .hasSize(3)
                .allMatch(instance -> instance.spec().version() == 2);
        assertThat(world.status("web").phase()).isEqualTo(WorkloadPhase.READY);
    }

    @Test
    void pinnedWorkloadIsUpdatedInPlaceOnAFullClusterAndNobodyTakesItsRoomMeanwhile() {
        String pinned = "replicas: 4, failover: {mode: never}, ";
        var world = World.withClusters("east").workload("db", pinned).workload("greedy", "placement: {whenFull: wait}");
        world.always(() -> assertThat(world.runningOn("db")).hasSizeBetween(3, 4));
        world.workload("db", pinned + VERSION_TWO).advanceSeconds(10);
        assertThat(world.instances("db"))
                .hasSize(4)
                .allMatch(instance -> instance.spec().version() == 2);
        assertThat(world.instances("greedy")).isEmpty();
    }

    @Test
    void deletedWorkloadGoesOnceItsInstancesHaveStopped() {
        var world = World.withClusters("east")
                .workload("web", "replicas: 2")
                .link(Remote.Link.CUT, "east")
                .advanceSeconds(20);
        assertThat(world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("web"), false))
                        .effect())
                .isEqualTo(Reply.Effect.DELETING);
        assertThat(world.status("web").reason()).contains("cannot be confirmed", "--force");
        assertThat(world.refused(World.put("web", "")).code()).isEqualTo(ErrorCode.CONFLICT);

        world.restartAfter(Duration.ofSeconds(5)).link(Remote.Link.UP, "east").advanceSeconds(10);
        assertThat(world.database.all(Workload.class)).isEmpty();
        assertThat(world.runningOn("web")).isEmpty();
    }

    @Test
    void deletedClusterHandsItsWorkOverFirst() {
        var world = World.withClusters("east").workload("web", "replicas: 2");
        world.always(() -> assertThat(world.servingOn("web")).hasSizeGreaterThanOrEqualTo(2));
        assertThat(world.accepted(new Command.Delete(Kind.CLUSTER, World.key("east"), false))
                        .effect())
                .isEqualTo(Reply.Effect.DELETING);
        assertThat(world.advanceSeconds(600).storedCluster("east").status().reason())
                .contains("Waiting for 2 instances");

        assertThat(world.cluster("west", "").runningOn("web")).containsExactly("west", "west");
        assertThat(world.database.all(Cluster.class)).hasSize(1);
        assertThat(world.database.snapshot().unregistrations()).isEmpty();
    }

    @Test
    void externalClusterIsReadyOnItsProfileAndUnreachableWhenItsHeartbeatStops() {
        var world = new World()
                .cluster("site", "provider: external, heartbeat: 20s")
                .workload("web", "");
        Key instance = world.instance("web").key();
        world.advanceSeconds(15).accepted(new Command.Report(instance, Sighting.of("", InstancePhase.RUNNING, true)));
        assertThat(world.status("web").ready()).isEqualTo(1);
        assertThat(world.advanceSeconds(19).phaseOf("site")).isEqualTo(ClusterPhase.READY);
        assertThat(world.advanceSeconds(1).phaseOf("site")).isEqualTo(ClusterPhase.UNREACHABLE);

        world.observe(new Observation.HealthReported(World.key("site"), null, Health.State.READY, ""));
        assertThat(world.settle().status("web").ready()).isEqualTo(1);
    }

    @Test
    void instanceThatAnExternalClusterGivesUpOnIsPlacedElsewhere() {
        var world = new World()
                .cluster("a", "provider: external")
                .cluster("b", "provider: external")
                .workload("web", "");
        world.accepted(new Command.Report(world.instance("web").key(), Sighting.of("", InstancePhase.FAILED, false)));
        assertThat(world.placements("web")).containsExactly("b:Scheduled");
    }
}
