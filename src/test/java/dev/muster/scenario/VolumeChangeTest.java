package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.WaitCode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A replica finds its own data, whatever has been done to its workload meanwhile. */
class VolumeChangeTest {
    private static final String PLAIN = "run: {process: {command: [plain]}}";
    private static final String STORE = "run: {process: {command: [store]}, volumes: [{name: data, path: data}]}";

    private final World world = World.withClusters("east");

    @Test
    void scalingDownTakesTheHighestIndexThoughALowerOneIsWaiting() {
        world.workload("db", STORE + ", replicas: 2").accepted(cordon(Command.SetCordon.Step.CORDON));
        world.accepted(new Command.Delete(Kind.INSTANCE, replica(0).key(), false));
        world.accepted(new Command.Scale(World.key("db"), 1));
        world.accepted(cordon(Command.SetCordon.Step.UNCORDON));

        assertThat(world.instance("db").spec().index()).isZero();
    }

    @Test
    void volumesThatAreAddedGoToTheLowestIndexesAndAreFoundAgain() {
        world.workload("db", PLAIN + ", replicas: 3")
                .accepted(new Command.DropReplica(replica(0).key(), false));
        world.always(() -> assertThat(world.servingOn("db")).isNotEmpty());
        world.workload("db", STORE).advanceSeconds(10);
        for (Instance instance : world.instances("db"))
            world.accepted(new Command.Delete(Kind.INSTANCE, instance.key(), false));

        assertThat(world.instances("db"))
                .extracting(instance -> instance.spec().index())
                .containsExactlyInAnyOrder(0, 1);
        assertThat(world.remote("east").volumes).hasSize(2);
    }

    @Test
    void undoingTheRemovalOfAVolumeGoesBackToTheData() {
        String volume = world.workload("db", STORE).instance("db").spec().volume();
        world.workload("db", PLAIN).cluster("west", "").advanceSeconds(5);
        world.accepted(new Command.Move(world.instance("db").key(), World.key("west"), false));
        assertThat(world.advanceSeconds(5).servingOn("db")).containsExactly("west");

        world.accepted(new Command.UndoRollout(World.key("db"), null));
        assertThat(world.advanceSeconds(5).servingOn("db")).containsExactly("east");
        assertThat(world.instance("db").spec().volume()).isEqualTo(volume);
    }

    @Test
    void updateStopsFirstThoughAnotherInstanceServesMeanwhile() {
        String spec = STORE + ", failover: {mode: replace}";
        world.workload("db", spec)
                .cluster("west", "")
                .link(Remote.Link.CUT, "east")
                .advanceSeconds(60);
        world.workload("db", spec.replace("[store]", "[store, v2]")).advanceSeconds(10);
        world.accepted(new Command.SetCordon(World.key("west"), null, Command.SetCordon.Step.DRAIN, true));
        assertThat(world.placements("db")).containsExactly("east:Lost", "west:Running");

        world.always(
                () -> assertThat(world.placements("db")).doesNotContainSequence("east:Scheduled", "east:Stopping"));
        world.link(Remote.Link.UP, "east").advanceSeconds(30);
        assertThat(world.servingOn("db")).containsExactly("east");
        assertThat(world.instance("db").spec().version()).isEqualTo(2);
    }

    @Test
    void lostInstanceWhoseVolumeIsDeletedIsNotAdopted() {
        Instance lost =
                world.workload("db", STORE + ", failover: {mode: replace}").instance("db");
        world.cluster("west", "").remote("west").neverReady = assignment -> true;
        world.link(Remote.Link.CUT, "east").advanceSeconds(60);
        assertThat(world.placements("db")).containsExactly("east:Lost", "west:Running");

        world.accepted(new Command.Delete(Kind.VOLUME, lost.volumeKey(), false));
        world.link(Remote.Link.UP, "east").advanceSeconds(30);
        assertThat(world.runningOn("db")).containsExactly("west");
        assertThat(world.remote("east").volumes).isEmpty();
    }

    @Test
    void dataAreErasedOnlyOnceNoLateStartCanMakeThemAnew() {
        Instance user = world.workload("db", STORE).instance("db");
        Remote east = world.remote("east");
        east.running.clear();
        east.deadNodes.add("node-1");
        world.accepted(new Command.Scale(World.key("db"), 0));
        world.accepted(new Command.Delete(Kind.VOLUME, user.volumeKey(), false));
        assertThat(world.advanceSeconds(10).remote("east").volumes).hasSize(1);

        east.deadNodes.clear();
        assertThat(world.advanceSeconds(20).remote("east").volumes).isEmpty();
    }

    @Test
    void anInstanceIsPinnedForAsLongAsItHasAVolume() {
        world.workload("db", STORE).cluster("west", "").accepted(new Command.PauseRollout(World.key("db"), true));
        world.workload("db", PLAIN).link(Remote.Link.CUT, "east").advanceSeconds(120);

        assertThat(world.remote("west").volumes).isEmpty();
        assertThat(world.status("db").code()).isEqualTo(WaitCode.PINNED);
    }

    @Test
    void aVolumeThatWasMadeBeforeItsClusterNamedItsNodesIsKept() {
        world.remote("west").nodes = 0;
        String onWest = STORE + ", placement: {where: {labels: {site: west}}}";
        String volume = world.cluster("west", "site: west", "")
                .workload("db", onWest)
                .instance("db")
                .spec()
                .volume();
        world.remote("west").nodes = 1;
        world.advanceSeconds(10)
                .accepted(new Command.Delete(Kind.INSTANCE, world.instance("db").key(), false));

        assertThat(world.instance("db").spec().volume()).isEqualTo(volume);
    }

    @Test
    void aSiteThatWasScaledDownKeepsToTheSameData() {
        world.workload("db", STORE + ", per: cluster, replicas: 12, resources: {cpu: 100m}");
        List<Instance> all = world.instances("db");
        world.accepted(new Command.Scale(World.key("db"), 3));
        world.accepted(new Command.Delete(Kind.INSTANCE, replica(2).key(), false));

        assertThat(all).hasSize(12);
        assertThat(world.instances("db"))
                .extracting(instance -> instance.spec().index())
                .containsExactlyInAnyOrder(0, 1, 2);
    }

    private Instance replica(int index) {
        return world.instances("db").stream()
                .filter(instance -> instance.spec().index() == index)
                .findFirst()
                .orElseThrow();
    }

    private static Command cordon(Command.SetCordon.Step step) {
        return new Command.SetCordon(World.key("east"), null, step, false);
    }
}
