package dev.muster.scenario;

import static dev.muster.scenario.Remote.Link.CUT;
import static dev.muster.scenario.Remote.Link.DOWN;
import static dev.muster.scenario.Remote.Link.UP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.placement.Answer;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.EventType;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Muster's own trouble never counts against a cluster. */
class OwnTroubleTest {
    private static World oneOnEachOfThree() {
        return World.withClusters("a", "b", "c").workload("web", "replicas: 3").cluster("d", "");
    }

    @Test
    void failoverIsHeldWhenMostClustersVanishAndGoesOnWhenResumed() {
        var world = oneOnEachOfThree().link(CUT, "a", "b", "c").advanceSeconds(600);
        assertThat(world.remote("d").starts).isZero();
        assertThat(world.database.summary.failover().reason()).contains("3 of 4 clusters", "muster failover resume");
        assertThat(world.status("web").code()).isEqualTo(WaitCode.FAILOVER_HELD);
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.FAILOVER_HELD);

        world.accepted(new Command.ResumeFailover());
        assertThat(world.servingOn("web")).containsExactly("d", "d", "d");
        assertThat(world.database.summary.failover().held()).isFalse();
        assertThat(world.restartAfter(Duration.ZERO)
                        .advanceSeconds(60)
                        .database
                        .summary
                        .failover()
                        .held())
                .isFalse();
    }

    @Test
    void holdEndsByItselfWithAFreshDelay() {
        var world = oneOnEachOfThree()
                .link(CUT, "a", "b", "c")
                .advanceSeconds(600)
                .link(UP, "a")
                .advanceSeconds(5);
        assertThat(world.eventTypes()).contains(EventType.FAILOVER_RESUMED);
        assertThat(world.advanceSeconds(29).instances("web")).hasSize(3);
        assertThat(world.advanceSeconds(1).servingOn("web")).hasSize(3);
    }

    @Test
    void anotherNamespacesOutageHoldsOnlyItsOwnFailover() {
        var world = oneOnEachOfThree();
        String[] theirs = {"t1", "t2", "t3", "t4", "t5", "t6", "t7"};
        for (String name : theirs) world.cluster("other/" + name, "");

        world.link(CUT, theirs).link(CUT, "a").advanceSeconds(600);
        assertThat(world.database.summary.failover().held()).isTrue();
        assertThat(world.storedCluster("other/t1").status().health().failedOver())
                .isFalse();
        assertThat(world.servingOn("web")).hasSize(3).doesNotContain("a");

        world.link(CUT, "b", "c").advanceSeconds(600);
        assertThat(world.status("web").code()).isEqualTo(WaitCode.FAILOVER_HELD);

        world.link(UP, "b").advanceSeconds(20);
        assertThat(world.storedCluster("c").status().health().failedOver()).isFalse();
        assertThat(world.advanceSeconds(20).storedCluster("c").status().health().failedOver())
                .isTrue();
    }

    @Test
    void clustersThatSayTheyAreBrokenNeverHoldFailover() {
        var world = oneOnEachOfThree().link(DOWN, "a", "b", "c").advanceSeconds(35);
        assertThat(world.servingOn("web")).containsExactly("d", "d", "d");
    }

    @Test
    void twoSilentClustersAreTooFewForAHold() {
        var world = World.withClusters("a", "b")
                .workload("web", "replicas: 2")
                .cluster("c", "")
                .link(CUT, "a", "b");
        assertThat(world.advanceSeconds(45).servingOn("web")).containsExactly("c", "c");
    }

    @Test
    void restartAfterTenMinutesMovesAndRestartsNothing() {
        var world = oneOnEachOfThree();
        int written = world.database.rowsWritten;
        world.restartAfter(Duration.ofMinutes(10)).advanceSeconds(120);
        assertThat(world.database.rowsWritten).isEqualTo(written);
        assertThat(world.remote("a").starts).isEqualTo(1);
    }

    @Test
    void outageThatBeganBeforeARestartGetsAFreshDelay() {
        var world = oneOnEachOfThree().link(CUT, "a").advanceSeconds(40).restartAfter(Duration.ofMinutes(10));
        assertThat(world.advanceSeconds(29).instances("web")).hasSize(3);
        assertThat(world.advanceSeconds(1).placements("web")).contains("a:Lost");
    }

    @Test
    void stallGivesAFreshDelayToo() {
        var world = oneOnEachOfThree().link(CUT, "a").advanceSeconds(40).stallFor(Duration.ofMinutes(10));
        assertThat(world.advanceSeconds(30).instances("web")).hasSize(3);
        assertThat(world.advanceSeconds(1).placements("web")).contains("a:Lost");
    }

    @Test
    void undeliveredProfileDetachesTheClusterAndLeavesItsInstances() {
        var world = oneOnEachOfThree();
        Cluster cluster = world.storedCluster("a");
        long revision = cluster.status().delivery().revision();
        world.observe(new Observation.ProfileFailed(cluster.ref(), revision, "refused"));
        assertThat(world.settle().phaseOf("a"))
                .as("a profile that is only sent again")
                .isEqualTo(ClusterPhase.READY);

        world.deliveriesFail(true).cluster("a", "description: changed").advanceSeconds(600);
        assertThat(world.phaseOf("a")).isEqualTo(ClusterPhase.UNAVAILABLE);
        assertThat(world.storedCluster("a").status().reason()).isEqualTo("The collector refused it.");
        assertThat(world.storedCluster("a").status().homeScheduler()).isNull();
        assertThat(world.placements("web")).containsExactly("a:Running", "b:Running", "c:Running");

        assertThat(world.deliveriesFail(false).restartAfter(Duration.ZERO).phaseOf("a"))
                .isEqualTo(ClusterPhase.READY);
    }

    @Test
    void schedulerThatRestartsGetsItsWholePoolAgain() {
        var world = oneOnEachOfThree().forgetPools().workload("api", "replicas: 13");
        assertThat(world.runningOn("api")).hasSize(13);
    }

    @Test
    void schedulersErrorReachesTheClientAndFailoverGoesOnAfterIt() {
        var world = oneOnEachOfThree();
        world.interference = inquiry -> Optional.of(new Answer.Failed("out of memory"));
        assertThat(world.refused(World.put("api", "")).detail())
                .isEqualTo("Scheduler scheduler-1 failed: out of memory");
        assertThat(world.database.all(Workload.class)).hasSize(1);
        assertThat(world.link(DOWN, "a").advanceSeconds(40).status("web").code())
                .isEqualTo(WaitCode.SCHEDULER_FAILED);

        world.interference = inquiry -> Optional.empty();
        assertThat(world.advanceSeconds(2).servingOn("web")).hasSize(3);
    }

    @Test
    void quietFleetWritesNothing() {
        var world = oneOnEachOfThree();
        int written = world.database.rowsWritten;
        assertThat(world.advance(Duration.ofHours(1)).database.rowsWritten).isEqualTo(written);
    }
}
