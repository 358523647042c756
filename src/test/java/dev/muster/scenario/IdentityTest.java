package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.model.Berth;
import dev.muster.model.ClusterPhase;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.Stray;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What clusters are and run, apart from what Muster has on record. */
class IdentityTest {
    @Test
    void instancesThatABackupDoesNotHaveAreReportedAndStoppedOnlyOnCommand() {
        var world = World.withClusters("east").workload("old", "");
        Database backup = world.database.copy();
        Instance later = world.workload("new", "").instance("new");

        world.restore(backup).advanceSeconds(600);
        assertThat(world.storedCluster("east").status().strays()).containsExactly(Stray.of(Berth.of(later)));
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.CLUSTER_STRAYS_FOUND);
        assertThat(world.runningOn("new")).containsExactly("east");

        world.link(Remote.Link.CUT, "east").accepted(new Command.RemoveStrays(World.key("east")));
        world.restartAfter(Duration.ZERO).link(Remote.Link.UP, "east").advanceSeconds(10);
        assertThat(world.runningOn("new")).isEmpty();
        assertThat(world.runningOn("old")).containsExactly("east");
        assertThat(world.storedCluster("east").status().strays()).isEmpty();
    }

    @Test
    void aStrayOnAClusterWithNoInstancesIsFoundAndForgottenWhenItEnds() {
        var world = World.withClusters("east");
        Database backup = world.database.copy();
        world.workload("new", "").restore(backup).advanceSeconds(10);
        assertThat(world.storedCluster("east").status().reason()).contains("1 instance that Muster has no record of");

        world.remote("east").running.clear();
        assertThat(world.restartAfter(Duration.ZERO)
                        .advanceSeconds(10)
                        .storedCluster("east")
                        .status()
                        .strays())
                .isEmpty();
    }

    @Test
    void theSecondNameOfAClusterIsKeptOutUntilTheFirstIsGone() {
        var world = new World();
        world.remote("west").identity = "same";
        world.remote("alias").identity = "same";
        world.cluster("west", "")
                .cluster("alias", "")
                .restartAfter(Duration.ZERO)
                .advanceSeconds(10);

        assertThat(world.phaseOf("west")).isEqualTo(ClusterPhase.READY);
        assertThat(world.phaseOf("alias")).isEqualTo(ClusterPhase.UNAVAILABLE);
        assertThat(world.storedCluster("alias").status().reason()).contains("same cluster as west");
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.CLUSTER_ATTACHED);

        world.accepted(new Command.Delete(Kind.CLUSTER, World.key("west"), false));
        assertThat(world.phaseOf("alias")).isEqualTo(ClusterPhase.READY);
    }

    @Test
    void nodesTakeTurnsUnlessTheClusterFillsThemInOrder() {
        var world = new World();
        world.remote("turns").nodes = 2;
        world.remote("first").nodes = 2;
        world.cluster("turns", "")
                .cluster("first", "nodeChoice: firstFit")
                .workload("a", "replicas: 2, placement: {where: {cluster: [turns]}}")
                .workload("b", "replicas: 2, placement: {where: {cluster: [first]}}");

        assertThat(world.instances("a"))
                .extracting(instance -> instance.spec().node())
                .containsExactly("node-1", "node-2");
        assertThat(world.instances("b"))
                .extracting(instance -> instance.spec().node())
                .containsExactly("node-1", "node-1");
    }
}
