package dev.muster.scenario;

import static dev.muster.model.InstanceStatus.Halt.RESTART;
import static dev.muster.model.InstanceStatus.Halt.STOP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class HaltTest {
    private final World world = World.withClusters("east").workload("web", "resources: {cpu: 4}");
    private final Instance first = world.instance("web");

    @Test
    void aStoppedInstanceKeepsItsNameAndRoomUntilItIsStarted() {
        world.accepted(new Command.SetHalt(first.key(), STOP));
        world.restartAfter(Duration.ofMinutes(1)).advanceSeconds(600);

        assertThat(world.runningOn("web")).isEmpty();
        assertThat(world.placements("web")).containsExactly("east:Stopped");
        assertThat(world.status("web").code()).isEqualTo(WaitCode.STOPPED);
        assertThat(world.refused(World.put("other", "")).code()).isEqualTo(ErrorCode.NO_ROOM);

        world.accepted(new Command.SetHalt(first.key(), null));
        assertThat(world.servingOn("web")).containsExactly("east");
        assertThat(world.instance("web").key()).isEqualTo(first.key());
    }

    @Test
    void aRestartRunsItAnewInTheSamePlace() {
        world.accepted(new Command.SetHalt(first.key(), RESTART));

        assertThat(world.remote("east").starts).isEqualTo(2);
        assertThat(world.servingOn("web")).containsExactly("east");
        assertThat(world.instance("web").key()).isEqualTo(first.key());
        assertThat(world.instance("web").spec()).isEqualTo(first.spec());
    }

    @Test
    void aStoppedReplicaStaysStoppedThroughAnUpdateAFailoverAndADrain() {
        world.accepted(new Command.SetHalt(first.key(), STOP));
        world.workload("web", "resources: {cpu: 4}, run: {process: {command: [two]}}")
                .advanceSeconds(5);
        assertThat(world.instance("web").spec().version()).isEqualTo(2);
        assertThat(world.status("web").rollout()).isNull();

        world.cluster("west", "").link(Remote.Link.DOWN, "east").advanceSeconds(60);
        assertThat(world.placements("web")).containsExactly("west:Stopped");

        world.link(Remote.Link.UP, "east").advanceSeconds(10);
        world.accepted(new Command.Delete(Kind.CLUSTER, World.key("west"), false));
        assertThat(world.advanceSeconds(5).placements("web")).containsExactly("east:Stopped");
        assertThat(world.remote("east").starts + world.remote("west").starts).isEqualTo(1);
    }

    @Test
    void deletingTheWorkloadNeedsNoWordFromTheClusterOfAStoppedInstance() {
        world.accepted(new Command.SetHalt(first.key(), STOP));
        world.link(Remote.Link.CUT, "east").accepted(new Command.Delete(Kind.WORKLOAD, World.key("web"), false));

        assertThat(world.database.all(Workload.class)).isEmpty();
        assertThat(world.storedCluster("east").status().instances()).isZero();
    }

    @Test
    void oneThatIsOutOfContactCannotBeStopped() {
        world.link(Remote.Link.CUT, "east").advanceSeconds(20);
        assertThat(world.refused(new Command.SetHalt(first.key(), STOP)).detail())
                .contains("out of contact");
    }
}
