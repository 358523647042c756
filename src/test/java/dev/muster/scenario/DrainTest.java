package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Command.SetCordon.Step;
import dev.muster.core.Reply;
import dev.muster.model.ClusterPhase;
import dev.muster.model.DrainProgress;
import dev.muster.model.ErrorCode;
import dev.muster.model.EventType;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.WorkloadPhase;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class DrainTest {
    private static Command.SetCordon cordon(String cluster, String node, Step step) {
        return new Command.SetCordon(World.key(cluster), node, step, false);
    }

    private static World allOnEast(String spec) {
        var world = World.withClusters("east").workload("web", spec).cluster("west", "");
        world.remote("west").startDelay = Duration.ofSeconds(10);
        return world;
    }

    @Test
    void cordonKeepsNewInstancesOffMovesNothingAndOutlivesAChangeOfTheSpec() {
        var world = allOnEast("");
        world.accepted(cordon("east", null, Step.CORDON));
        world.cluster("east", "description: changed");
        assertThat(world.refused(World.put("api", "replicas: 5")).detail()).contains("1 cluster cordoned");
        assertThat(world.runningOn("web")).containsExactly("east");
        world.accepted(cordon("east", null, Step.UNCORDON));
        assertThat(world.workload("api", "replicas: 5").runningOn("api")).hasSize(5);
    }

    @Test
    void singleReplicaHasItsReplacementReadyFirst() {
        var world = allOnEast("");
        world.always(() -> assertThat(world.servingOn("web")).isNotEmpty()).accepted(cordon("east", null, Step.DRAIN));
        assertThat(world.advanceSeconds(5).runningOn("web")).containsExactly("east", "west");
        assertThat(world.storedCluster("east").status().drain().remaining()).isEqualTo(1);
        assertThat(world.advanceSeconds(15).runningOn("web")).containsExactly("west");
        assertThat(world.storedCluster("east").status().drain()).isEqualTo(new DrainProgress(1, 0, ""));
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.CLUSTER_DRAINED);
    }

    @Test
    void drainKeepsToTheBudgetAndCanBeCancelled() {
        var world = allOnEast("replicas: 4, disruption: {maxMoving: 2}");
        world.accepted(cordon("east", null, Step.DRAIN));
        assertThat(world.advanceSeconds(5).runningOn("web"))
                .containsExactly("east", "east", "east", "east", "west", "west");
        world.accepted(cordon("east", null, Step.CANCEL_DRAIN));
        assertThat(world.advanceSeconds(60).runningOn("web")).containsExactly("east", "east", "east", "east");
        assertThat(world.storedCluster("east").status().isCordoned(null)).isTrue();
    }

    @Test
    void workloadThatStopsFirstIsNotTakenBelowItsMinimum() {
        var world = allOnEast("replicas: 2, failover: {mode: atMostOne}, disruption: {maxMoving: 2, minReady: 1}");
        world.always(() -> assertThat(world.servingOn("web")).isNotEmpty()).accepted(cordon("east", null, Step.DRAIN));
        assertThat(world.advanceSeconds(60).runningOn("web")).containsExactly("west", "west");

        world.accepted(cordon("east", null, Step.UNCORDON));
        world.workload("web", "failover: {mode: atMostOne}, disruption: {minReady: 100%}");
        assertThat(world.obstacleTo(cordon("west", null, Step.DRAIN))
                        .orElseThrow()
                        .detail())
                .contains("disruption.minReady, 100%");
    }

    @Test
    void checkFindsWorkloadsThatFitElsewhereOnlyOneAtATime() {
        var world = World.withClusters("east")
                .workload("web", "replicas: 2")
                .workload("api", "replicas: 2")
                .cluster("west", "capacity: {cpu: 3}");
        Problem problem = world.obstacleTo(cordon("east", null, Step.DRAIN)).orElseThrow();
        assertThat(problem.code()).isEqualTo(ErrorCode.NO_ROOM);
        assertThat(problem.detail()).contains("1 workload could not leave", "west lacks 1 of cpu");
        assertThat(world.cluster("west", "").obstacleTo(cordon("east", null, Step.DRAIN)))
                .isEmpty();
    }

    @Test
    void pinnedInstanceIsNamedAsABlocker() {
        var world = allOnEast("failover: {mode: never}");
        assertThat(world.obstacleTo(cordon("east", null, Step.DRAIN))
                        .orElseThrow()
                        .detail())
                .contains("is pinned to cluster east");
        world.accepted(new Command.SetCordon(World.key("east"), null, Step.DRAIN, true));
        assertThat(world.advanceSeconds(60).storedCluster("east").status().reason())
                .contains("pinned by failover.mode never");
    }

    @Test
    void oneNodeIsDrainedIntoAnother() {
        var world = new World();
        world.remote("rack").nodes = 2;
        world.cluster("rack", "").workload("web", "replicas: 2").accepted(cordon("rack", "node-1", Step.DRAIN));
        assertThat(world.instances("web"))
                .extracting(instance -> instance.spec().node())
                .containsExactly("node-2", "node-2");
        assertThat(world.refused(cordon("rack", "node-9", Step.CORDON)).code()).isEqualTo(ErrorCode.INVALID);
    }

    @Test
    void oneInstanceMovesToTheClusterThatIsNamed() {
        var world = allOnEast("replicas: 2")
                .cluster("north", "capacity: {cpu: 64}")
                .cluster("tiny", "capacity: {cpu: 500m}");
        Key instance = world.instances("web").get(0).key();
        assertThat(world.obstacleTo(new Command.Move(instance, World.key("tiny"), false))
                        .orElseThrow()
                        .detail())
                .contains("tiny lacks 500m of cpu");
        world.always(() -> assertThat(world.servingOn("web")).hasSizeGreaterThan(1))
                .accepted(new Command.Move(instance, World.key("west"), false));
        assertThat(world.advanceSeconds(20).runningOn("web")).containsExactly("east", "west");
    }

    @Test
    void moveToTheClusterThatItIsOnIsNoObstacleAndChangesNothing() {
        var world = allOnEast("");
        var stay = new Command.Move(world.instance("web").key(), World.key("east"), false);
        assertThat(world.obstacleTo(stay)).isEmpty();
        assertThat(world.accepted(stay).effect()).isEqualTo(Reply.Effect.UNCHANGED);
    }

    @Test
    void deadClustersDeletionNamesItsBlockersAndForceListsWhatIsLeftBehind() {
        var world = allOnEast("").link(Remote.Link.CUT, "east").advanceSeconds(16);
        String stranded = world.instance("web").metadata().name();
        assertThat(world.accepted(new Command.Delete(Kind.CLUSTER, World.key("east"), false))
                        .effect())
                .isEqualTo(Reply.Effect.DELETING);
        assertThat(world.placements("web")).containsExactly("east:Lost", "west:Running");
        assertThat(world.storedCluster("east").status().reason())
                .contains(stranded + " (Lost)", "is Unreachable", "--force");

        Reply forced = world.accepted(new Command.Delete(Kind.CLUSTER, World.key("east"), true));
        assertThat(forced.warnings()).singleElement().asString().contains("Left behind", stranded);
        assertThat(world.placements("web")).containsExactly("west:Running");
    }

    @Test
    void deletionIsCalledOffByUncordoning() {
        var world = World.withClusters("east").workload("web", "");
        world.accepted(new Command.Delete(Kind.CLUSTER, World.key("east"), false));
        world.accepted(cordon("east", null, Step.UNCORDON));
        assertThat(world.phaseOf("east")).isEqualTo(ClusterPhase.READY);
        assertThat(world.status("web").phase()).isEqualTo(WorkloadPhase.READY);
    }

    @Test
    void replicaIsAddedAndDroppedSingly() {
        var world = World.withClusters("east").workload("web", "replicas: 0");
        Resource first =
                world.accepted(new Command.AddReplica(World.key("web"))).resource();
        Resource second =
                world.accepted(new Command.AddReplica(World.key("web"))).resource();
        world.accepted(new Command.DropReplica(first.key(), false));
        assertThat(world.instance("web").key()).isEqualTo(second.key());
        assertThat(world.status("web").wanted()).isEqualTo(1);
    }
}
