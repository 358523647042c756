package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.Kind;
import dev.muster.model.Ref;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.Sighting;
import dev.muster.model.WorkloadStatus;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class StaleStateTest {
    @Test
    void failedListingStopsAndStartsNothing() {
        var world = World.withClusters("east", "west").workload("web", "replicas: 4");
        world.remote("east").listingFails = true;
        int written = world.database.rowsWritten;
        world.advanceSeconds(600).restartAfter(Duration.ofSeconds(1)).advanceSeconds(600);
        assertThat(world.database.rowsWritten).isEqualTo(written);
        assertThat(world.runningOn("web")).hasSize(4);
        assertThat(world.remote("east").starts).isEqualTo(2);
    }

    @Test
    void lateReportsAboutADeletedClusterDoNotTouchItsSuccessor() {
        var world = World.withClusters("east");
        Cluster old = world.storedCluster("east");
        world.accepted(new Command.Delete(Kind.CLUSTER, old.key(), false));
        Cluster successor = world.cluster("east", "").storedCluster("east");

        var stamp = new Observation.Stamp(old.uid(), "life-1", 1000);
        assertThat(world.observe(new Observation.HealthReported(old.key(), stamp, Health.State.DOWN, "late")))
                .isFalse();
        world.observe(new Observation.RoomReported(
                old.key(), stamp, new Room(Resources.NONE, Resources.NONE, List.of(), List.of())));
        world.observe(new Observation.ProfileFailed(
                old.ref(), successor.status().delivery().revision(), "late"));
        assertThat(world.settle().storedCluster("east")).isEqualTo(successor);
        assertThat(successor.profile().revision()).isGreaterThan(old.profile().revision() + 1);
    }

    @Test
    void sightingThatOvertookALaterOneIsPutRightAtTheNextListing() {
        var world = World.withClusters("east").workload("web", "").advanceSeconds(10);
        var old = Sighting.of(world.instance("web").uid(), InstancePhase.STARTING, false);
        world.observe(new Observation.InstancesSeen(world.storedCluster("east").ref(), List.of(old)));
        assertThat(world.settle().placements("web")).containsExactly("east:Starting");
        assertThat(world.advance(Field.POLL_INTERVAL).instance("web").status().ready())
                .isTrue();
        assertThat(world.remote("east").starts).isOne();
    }

    @Test
    void healthFromAnEarlierLifeOfTheCollectorIsPutRightAtTheNextPoll() {
        var world = World.withClusters("east", "west").workload("web", "replicas: 2");
        Cluster east = world.storedCluster("east");
        world.observe(new Observation.HealthReported(
                east.key(), new Observation.Stamp(east.uid(), "life-0", 9), Health.State.DOWN, "late"));
        assertThat(world.settle().phaseOf("east")).isEqualTo(ClusterPhase.DOWN);
        assertThat(world.advance(Field.POLL_INTERVAL).phaseOf("east")).isEqualTo(ClusterPhase.READY);
        assertThat(world.advanceSeconds(60).placements("web")).containsExactly("east:Running", "west:Running");
    }

    @Test
    void roomFromAnEarlierLifeOfTheCollectorIsPutRightAtTheNextPoll() {
        var world = World.withClusters("east");
        Cluster east = world.storedCluster("east");
        world.observe(new Observation.RoomReported(
                east.key(),
                new Observation.Stamp(east.uid(), "life-0", 9),
                new Room(Resources.NONE, Resources.NONE, List.of(), List.of())));
        assertThat(world.advance(Field.POLL_INTERVAL)
                        .storedCluster("east")
                        .status()
                        .room())
                .isEqualTo(east.status().room());
    }

    @Test
    void instancesOfADeletedWorkloadAreNotThoseOfItsSuccessor() {
        var world = World.withClusters("east")
                .workload("web", "")
                .cluster("west", "")
                .link(Remote.Link.CUT, "east")
                .advanceSeconds(20);
        Instance old = world.instance("web");
        world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("web"), true));
        WorkloadStatus successor = world.workload("web", "").status("web");

        Ref east = world.storedCluster("east").ref();
        world.observe(
                new Observation.InstancesSeen(east, List.of(Sighting.of(old.uid(), InstancePhase.RUNNING, true))));
        assertThat(world.settle().placements("web")).containsExactly("east:Stopping", "west:Running");
        world.observe(
                new Observation.InstancesSeen(east, List.of(Sighting.of(old.uid(), InstancePhase.FAILED, false))));
        assertThat(world.settle().status("web")).isEqualTo(successor);
    }

    @Test
    void reportThatWasOvertakenIsIgnored() {
        var world = World.withClusters("east");
        Cluster east = world.storedCluster("east");
        world.observe(new Observation.HealthReported(
                east.key(), new Observation.Stamp(east.uid(), "life-1", 1), Health.State.DOWN, "late"));
        assertThat(world.settle().phaseOf("east")).isEqualTo(ClusterPhase.READY);
    }

    @Test
    void outsideReportHoldsUntilAPollDisagrees() {
        var world = World.withClusters("east");
        world.observe(new Observation.HealthReported(World.key("east"), null, Health.State.DOWN, "Says an outsider."));
        assertThat(world.settle().phaseOf("east")).isEqualTo(ClusterPhase.DOWN);
        assertThat(world.advance(Field.POLL_INTERVAL).phaseOf("east")).isEqualTo(ClusterPhase.READY);
    }

    @Test
    void undeliveredUnregistrationIsKeptUntilItArrivesOrTheNameIsTakenAgain() {
        var world = World.withClusters("east", "west").deliveriesFail(true);
        world.accepted(new Command.Delete(Kind.CLUSTER, World.key("east"), false));
        world.accepted(new Command.Delete(Kind.CLUSTER, World.key("west"), false));
        assertThat(world.cluster("west", "").database.snapshot().unregistrations())
                .extracting(profile -> profile.cluster().name())
                .containsExactly("east");
        assertThat(world.deliveriesFail(false)
                        .restartAfter(Duration.ZERO)
                        .database
                        .snapshot()
                        .unregistrations())
                .isEmpty();
    }
}
