package dev.muster.scenario;

import static dev.muster.scenario.Remote.Link.CUT;
import static dev.muster.scenario.Remote.Link.DOWN;
import static dev.muster.scenario.Remote.Link.UP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.model.ClusterPhase;
import dev.muster.model.ErrorCode;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Resources;
import dev.muster.model.WaitCode;
import dev.muster.model.WorkloadPhase;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class FailoverTest {
    private static World webOnEast(String spec) {
        return World.withClusters("east").workload("web", spec).cluster("west", "");
    }

    @Test
    void brokenClusterIsDetachedAtOnceAndLosesItsWorkOnlyAfterTheDelay() {
        var world = webOnEast("").link(DOWN, "east").advanceSeconds(5);
        assertThat(world.phaseOf("east")).isEqualTo(ClusterPhase.DOWN);
        assertThat(world.storedCluster("east").status().homeScheduler()).isNull();
        assertThat(world.workload("api", "replicas: 2").runningOn("api")).containsExactly("west", "west");

        world.advanceSeconds(29);
        assertThat(world.placements("web")).containsExactly("east:Running");
        assertThat(world.status("web").code()).isEqualTo(WaitCode.CLUSTER_OUT);
        assertThat(world.status("web").ready()).isZero();

        world.advanceSeconds(1);
        assertThat(world.placements("web")).containsExactly("east:Lost", "west:Running");
        assertThat(world.instances("web")).allMatch(instance -> instance.spec().index() == 0);
        assertThat(world.status("web").phase()).isEqualTo(WorkloadPhase.READY);
    }

    @Test
    void workloadsOwnDelayOverridesTheSetting() {
        var world = webOnEast("failover: {after: 2s}").link(DOWN, "east").advanceSeconds(7);
        assertThat(world.placements("web")).containsExactly("east:Lost", "west:Running");
    }

    @Test
    void workThatFitsNowhereElseIsKeptForHoursAndAdoptedWithoutARestart() {
        var world = World.withClusters("east").workload("web", "replicas: 2");
        List<String> before = world.instances("web").stream().map(Instance::uid).toList();
        world.link(CUT, "east").advance(Duration.ofHours(3));
        assertThat(world.placements("web")).containsExactly("east:Running", "east:Running");
        assertThat(world.status("web").reason())
                .contains("cluster east is Unreachable", "kept until", "1 cluster not Ready");

        world.link(UP, "east").advanceSeconds(5);
        assertThat(world.instances("web")).extracting(Instance::uid).isEqualTo(before);
        assertThat(world.remote("east").starts).isEqualTo(2);
        assertThat(world.status("web").ready()).isEqualTo(2);
    }

    @Test
    void workThatWaitsInAnOutageMovesAsSoonAsAClusterIsAdded() {
        var world =
                World.withClusters("east").workload("web", "").link(CUT, "east").advanceSeconds(600);
        assertThat(world.cluster("west", "").placements("web")).containsExactly("east:Lost", "west:Running");
    }

    @Test
    void probesThatFailNowAndThenChangeNothing() {
        var world = webOnEast("");
        int events = world.database.events.size();
        for (int i = 0; i < 20; i++)
            world.link(CUT, "east").advanceSeconds(10).link(UP, "east").advanceSeconds(5);
        assertThat(world.database.events).hasSize(events);
    }

    @Test
    void clusterThatKeepsFailingMustStayWellForLongerBeforeItIsAttachedAgain() {
        var world = webOnEast("")
                .link(DOWN, "east")
                .advanceSeconds(5)
                .link(UP, "east")
                .advanceSeconds(5);
        assertThat(world.phaseOf("east")).isEqualTo(ClusterPhase.READY);
        world.link(DOWN, "east").advanceSeconds(5).link(UP, "east").advanceSeconds(5);
        assertThat(world.phaseOf("east")).isEqualTo(ClusterPhase.DOWN);
        assertThat(world.advanceSeconds(5).phaseOf("east")).isEqualTo(ClusterPhase.READY);
        assertThat(world.remote("west").starts).isZero();
    }

    @Test
    void recoveryCancelsAMoveThatHasNotStarted() {
        var world = webOnEast("").link(DOWN, "east").advanceSeconds(34);
        String original = world.instance("web").uid();
        world.link(CUT, "west").advanceSeconds(1);
        assertThat(world.placements("web")).containsExactly("east:Lost", "west:Scheduled");

        world.link(UP, "east").advanceSeconds(5).link(UP, "west").advanceSeconds(10);
        assertThat(world.instance("web").uid()).isEqualTo(original);
        assertThat(world.instance("web").status().ready()).isTrue();
        assertThat(world.remote("west").starts).isZero();
        assertThat(world.eventTypes()).contains(EventType.INSTANCE_ADOPTED);
    }

    @Test
    void returningClusterIsNotEmptiedWhileTheReplacementIsNotReady() {
        var world = webOnEast("");
        world.remote("west").startDelay = Duration.ofMinutes(10);
        world.link(CUT, "east").advanceSeconds(60).link(UP, "east").advanceSeconds(10);
        assertThat(world.servingOn("web")).containsExactly("east");
        assertThat(world.placements("web")).containsExactly("east:Running");
    }

    @Test
    void surplusIsShownWhileItsClusterIsAwayAndStoppedWithinTwoPollsOfItsReturn() {
        var world = webOnEast("").link(CUT, "east").advanceSeconds(300);
        assertThat(world.placements("web")).containsExactly("east:Lost", "west:Running");
        assertThat(world.storedCluster("east").status().allocated().get(Resources.CPU))
                .isEqualTo(1000);

        world.link(UP, "east").advance(Field.POLL_INTERVAL.multipliedBy(2));
        assertThat(world.runningOn("web")).containsExactly("west");
        assertThat(world.placements("web")).containsExactly("west:Running");
        assertThat(world.storedCluster("east").status().allocated()).isEqualTo(Resources.NONE);
    }

    @Test
    void replacementThatIsLostTooIsReplacedAgain() {
        var world = webOnEast("")
                .link(DOWN, "east")
                .advanceSeconds(40)
                .cluster("north", "")
                .link(DOWN, "west")
                .advanceSeconds(40);
        assertThat(world.placements("web")).containsExactly("east:Lost", "north:Running", "west:Lost");
        assertThat(world.link(UP, "east", "west").advanceSeconds(10).runningOn("web"))
                .containsExactly("north");
    }

    @Test
    void deadNodesInstancesAreReplacedWithoutTheClusterFailing() {
        var world = new World();
        world.remote("rack").nodes = 2;
        world.cluster("rack", "").workload("web", "");
        world.remote("rack").deadNodes.add("node-1");
        world.advanceSeconds(35);
        assertThat(world.phaseOf("rack")).isEqualTo(ClusterPhase.READY);
        assertThat(world.instances("web"))
                .extracting(instance ->
                        instance.spec().node() + " " + instance.status().phase())
                .containsExactly("node-1 LOST", "node-2 RUNNING");

        world.remote("rack").deadNodes.clear();
        assertThat(world.advanceSeconds(10).instance("web").spec().node()).isEqualTo("node-2");
    }

    @Test
    void atMostOneWaitsForAnOperatorsRelease() {
        var world = webOnEast("failover: {mode: atMostOne}").link(CUT, "east").advance(Duration.ofHours(1));
        Instance stranded = world.instance("web");
        assertThat(world.status("web").code()).isEqualTo(WaitCode.AWAITING_RELEASE);
        assertThat(world.status("web").reason())
                .contains("muster release " + stranded.metadata().name());

        world.accepted(new Command.Release(stranded.key()));
        assertThat(world.placements("web")).containsExactly("east:Lost", "west:Running");
        assertThat(world.link(UP, "east").advanceSeconds(5).runningOn("web")).containsExactly("west");
    }

    @Test
    void atMostOneWaitsForAConfirmedStopThroughDeletionAndScaling() {
        var world = webOnEast("failover: {mode: atMostOne}").link(CUT, "east").advanceSeconds(20);
        world.always(() -> assertThat(world.runningOn("web")).hasSizeLessThan(2));
        world.accepted(new Command.Scale(World.key("web"), 0));
        world.accepted(new Command.Scale(World.key("web"), 1));
        assertThat(world.advanceSeconds(600).placements("web")).containsExactly("east:Stopping", "west:Held");
        assertThat(world.status("web").code()).isEqualTo(WaitCode.AWAITING_RELEASE);

        assertThat(world.link(UP, "east").advanceSeconds(5).placements("web")).containsExactly("west:Running");
    }

    @Test
    void instanceThatIsInContactCannotBeReleased() {
        var world = webOnEast("failover: {mode: atMostOne}");
        assertThat(world.refused(new Command.Release(world.instance("web").key()))
                        .code())
                .isEqualTo(ErrorCode.CONFLICT);
    }

    @Test
    void pinnedInstanceIsNeverReplaced() {
        var world = webOnEast("failover: {mode: never}").link(DOWN, "east").advance(Duration.ofHours(1));
        assertThat(world.placements("web")).containsExactly("east:Running");
        assertThat(world.status("web").code()).isEqualTo(WaitCode.PINNED);
    }
}
