package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.format.MergePatch;
import dev.muster.model.Failover;
import dev.muster.model.Kind;
import dev.muster.model.Volume;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class VolumeTest {
    private static final String STORE = "run: {process: {command: [one]}, volumes: [{name: data, path: data}]}";

    private final World world = new World();

    @BeforeEach
    void clusters() {
        world.remote("east").nodes = 3;
        world.cluster("east", "price: 5, capacity: {cpu: 6}");
    }

    @Test
    void aReplicaKeepsItsVolumeAndNodeThroughUpdatesScalingAndDeletion() {
        world.workload("db", STORE + ", replicas: 3").cluster("west", "price: 0");
        List<String> homes = homes();

        world.workload("db", STORE.replace("one", "two")).advanceSeconds(5);
        assertThat(world.instances("db")).allMatch(instance -> instance.spec().version() == 2);
        assertThat(homes()).isEqualTo(homes);
        world.accepted(new Command.Scale(World.key("db"), 1));
        assertThat(homes()).isEqualTo(homes.subList(0, 1));
        world.accepted(new Command.Delete(Kind.INSTANCE, world.instance("db").key(), false));
        world.accepted(new Command.Scale(World.key("db"), 3));
        assertThat(homes()).isEqualTo(homes);
        world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("db"), false));
        world.restartAfter(Duration.ofDays(1)).workload("db", STORE + ", replicas: 3");

        assertThat(homes()).isEqualTo(homes);
        assertThat(world.remote("west").starts).isZero();
    }

    @Test
    void anOutageStartsNoEmptyCopyEvenAfterAReleaseUntilTheDataAreGivenUp() {
        world.workload("db", STORE)
                .cluster("west", "")
                .link(Remote.Link.CUT, "east")
                .advanceSeconds(3600);
        assertThat(world.status("db").code()).isEqualTo(WaitCode.PINNED);

        world.accepted(new Command.Release(world.instance("db").key()));
        assertThat(world.advanceSeconds(60).status("db").code()).isEqualTo(WaitCode.AWAITING_VOLUME);
        assertThat(world.status("db").reason())
                .contains("muster delete volume " + volume().key().name() + " --force");
        assertThat(world.remote("west").starts).isZero();

        world.accepted(new Command.Delete(Kind.VOLUME, volume().key(), true));
        assertThat(world.servingOn("db")).containsExactly("west");
        assertThat(world.link(Remote.Link.UP, "east").advanceSeconds(30).remote("east").volumes)
                .hasSize(1);
    }

    @Test
    void aReleasedInstanceIsGoneBeforeItsSuccessorOpensTheVolume() {
        List<String> homes = world.workload("db", STORE).instances("db").stream()
                .map(instance -> instance.spec().volume())
                .toList();
        world.link(Remote.Link.CUT, "east")
                .advanceSeconds(60)
                .accepted(new Command.Release(world.instance("db").key()));

        world.link(Remote.Link.UP, "east").advanceSeconds(30);
        assertThat(world.servingOn("db")).containsExactly("east");
        assertThat(world.remote("east").volumes).containsExactlyElementsOf(homes);
    }

    @Test
    void aClusterThatIsRegisteredAgainStillHasTheData() {
        List<String> homes = homesOf(world.workload("db", STORE));
        world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("db"), true));
        world.cluster("west", "").accepted(new Command.Delete(Kind.CLUSTER, World.key("east"), false));
        assertThat(world.workload("db", STORE).status("db").reason()).contains("which is not registered");

        assertThat(homesOf(world.cluster("east", "capacity: {cpu: 6}"))).isEqualTo(homes);
    }

    @Test
    void dataGoOnlyWhenAskedAndNeverFromUnderAnInstance() {
        world.workload("db", STORE);
        assertThat(world.refused(new Command.Delete(Kind.VOLUME, volume().key(), true))
                        .detail())
                .contains("in use");
        world.accepted(new Command.Scale(World.key("db"), 0));
        world.link(Remote.Link.CUT, "east").accepted(new Command.Delete(Kind.VOLUME, volume().key(), false));
        assertThat(volume().phase()).isEqualTo(Volume.Phase.DELETING);

        world.restartAfter(Duration.ZERO).link(Remote.Link.UP, "east").advanceSeconds(10);
        assertThat(world.database.all(Volume.class)).isEmpty();
        assertThat(world.remote("east").volumes).isEmpty();

        world.workload("db", STORE + ", replicas: 2, deleteVolumes: true")
                .accepted(new Command.Scale(World.key("db"), 1));
        assertThat(world.remote("east").volumes).hasSize(2);
        world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("db"), false));
        assertThat(world.database.all(Volume.class)).isEmpty();
        assertThat(world.remote("east").volumes).isEmpty();
    }

    @Test
    void aDrainNamesItAndCrashesDoNotMoveIt() {
        world.workload("db", STORE).cluster("west", "");
        assertThat(world.obstacleTo(new Command.SetCordon(World.key("east"), null, Command.SetCordon.Step.DRAIN, false))
                        .orElseThrow()
                        .detail())
                .contains("does not copy its data");

        world.remote("east").crashes = assignment -> true;
        world.workload("db", STORE + ", failover: {mode: replace}").advanceSeconds(600);
        assertThat(world.remote("west").starts).isZero();
    }

    @Test
    void whoAsksForFailoverGetsAnEmptyVolumeAndKeepsTheOldOne() {
        world.workload("db", STORE + ", failover: {mode: replace}")
                .cluster("west", "")
                .link(Remote.Link.DOWN, "east")
                .advanceSeconds(60);

        assertThat(world.servingOn("db")).containsExactly("west");
        assertThat(world.database.all(Volume.class))
                .extracting(volume -> volume.spec().cluster())
                .containsExactly("east", "west");
    }

    @Test
    void volumesThatAPatchAddsPinTheWorkloadToo() {
        Workload plain = world.workload("db", "").database.all(Workload.class).get(0);
        Workload patched = (Workload) MergePatch.apply(
                        plain, "{\"spec\": {\"run\": {\"volumes\": [{\"name\": \"data\", \"path\": \"data\"}]}}}")
                .fold(found -> found, problem -> plain);

        assertThat(plain.spec().failoverMode()).isEqualTo(Failover.Mode.REPLACE);
        assertThat(patched.spec().failover().mode()).isEqualTo(Failover.Mode.NEVER);
    }

    private Volume volume() {
        return world.database.all(Volume.class).get(0);
    }

    private List<String> homes() {
        return homesOf(world);
    }

    private static List<String> homesOf(World world) {
        return world.instances("db").stream()
                .map(instance ->
                        instance.spec().volume() + " on " + instance.spec().node())
                .sorted()
                .toList();
    }
}
