package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.provisioning.Ownerless;
import dev.muster.core.provisioning.Task;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterPhase;
import dev.muster.model.ErrorCode;
import dev.muster.model.EventType;
import dev.muster.model.HostPort;
import dev.muster.model.Kind;
import dev.muster.model.MachineMark;
import dev.muster.model.ProviderConfig;
import dev.muster.model.ProvisionStatus;
import dev.muster.model.ProvisionStatus.Node;
import dev.muster.model.ProvisionStatus.Step;
import dev.muster.model.PublicAddress;
import dev.muster.model.Remnants;
import dev.muster.model.Resources;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ProvisioningTest {
    private final World world = new World();
    private final Sky cloud = world.cloud;

    @Test
    void aClusterIsBuiltStepByStepAndTakesNoWorkUntilItsApiAnswers() {
        world.link(Remote.Link.CUT, "dev");
        assertThat(world.accepted(put(2, 3, "")).warnings())
                .singleElement()
                .asString()
                .contains("An odd number is better");
        world.advanceSeconds(120);

        assertThat(world.phaseOf("dev")).isEqualTo(ClusterPhase.PROVISIONING);
        assertThat(world.storedCluster("dev").status().reason())
                .startsWith("Waiting for the API server at 127.20.0.1:6443.");
        assertThat(world.eventTypes()).doesNotContain(EventType.CLUSTER_FAILED_OVER);
        assertThat(world.refused(World.put("web", "")).code()).isEqualTo(ErrorCode.NO_ROOM);
        assertThat(status().nodes())
                .extracting(Node::name, Node::founder, node -> node.publicIp() != null)
                .containsExactly(
                        tuple("dev-master-1", true, true),
                        tuple("dev-master-2", false, true),
                        tuple("node-1", false, false),
                        tuple("node-2", false, false),
                        tuple("node-3", false, false));
        assertThat(Set.copyOf(cloud.creations)).as("all at once").hasSize(1);

        world.link(Remote.Link.UP, "dev").advanceSeconds(10);
        assertThat(world.phaseOf("dev")).isEqualTo(ClusterPhase.READY);
        assertThat(status().step()).isEqualTo(Step.DONE);
    }

    @Test
    void nothingIsMadeUntilTheChecksPassAndUntilThenAllCanChange() {
        cloud.obstacle = "The cloud has no image ubuntu.";
        world.accepted(put(3, 1, ""));
        world.advanceSeconds(60);
        assertThat(world.storedCluster("dev").status().reason()).contains("Step Checking failed", "no image ubuntu");
        assertThat(cloud.creations).isEmpty();
        assertThat(cloud.addresses).isEmpty();

        cloud.obstacle = null;
        world.accepted(put(1, 1, "endpoint: 'k8s.example.com:443'"));
        world.advanceSeconds(30);
        assertThat(status().endpoint()).isEqualTo(new HostPort("k8s.example.com", 443));
        assertThat(world.refused(put(1, 1, "")).detail()).contains("spec.provision.endpoint cannot change");
    }

    @Test
    void aCrashAtAnyMomentMakesNoSecondMachineAndLeavesNothing() {
        for (int moment = 0; moment < 70; moment++) {
            var run = new World();
            run.remote("dev").total = Resources.of(4000, 0);
            Map<Integer, Command> commands = Map.of(
                    0,
                    put(2, 3, ""),
                    25,
                    put(2, 4, ""),
                    42,
                    put(2, 2, ""),
                    52,
                    new Command.Delete(Kind.CLUSTER, World.key("dev"), false));
            for (int second = 0; second < 70; second++) {
                if (commands.containsKey(second)) run.send(commands.get(second), Terms.of("test"));
                run.creep();
                if (second == moment) run.crashFor(Duration.ofSeconds(1));
                assertThat(run.cloud.machines.values())
                        .as("crash at %d", moment)
                        .extracting(vm -> vm.machine().mark().uid())
                        .doesNotHaveDuplicates();
                assertThat(run.cloud.addresses.values())
                        .as("crash at %d", moment)
                        .extracting(PublicAddress::mark)
                        .doesNotHaveDuplicates();
            }
            run.advanceSeconds(70);
            assertThat(run.cloud.creations).as("crash at %d", moment).hasSizeLessThanOrEqualTo(6);
            assertNothingIsLeft(run);
        }
    }

    @Test
    void aMachineThatIsNotListedYetAtACrashIsFoundLater() {
        world.accepted(put(1, 1, "endpoint: '127.0.0.1:6443'"));
        assertThat(cloud.creations).hasSize(2);
        world.restartAfter(Duration.ofSeconds(1)).advanceSeconds(120);
        assertThat(cloud.creations).hasSize(2);
        assertThat(world.phaseOf("dev")).isEqualTo(ClusterPhase.READY);
    }

    @Test
    void aMachineThatIsListedLaterThanPromisedLosesItsDuplicate() {
        cloud.lag = Yards.SETTLE.plusSeconds(5);
        cloud.answers = task -> Task.Result.UNKNOWN;
        world.accepted(put(1, 0, ""));
        world.advanceSeconds(200);
        assertThat(cloud.creations).hasSize(2);
        assertThat(cloud.machines.keySet())
                .containsExactly(status().nodes().get(0).machineId());
        assertThat(cloud.addresses).hasSize(1);
    }

    @Test
    void aMachineThatKeepsFailingBacksOffAndHoldsOneAddressAtMost() {
        cloud.outOfHosts = true;
        cloud.lag = Duration.ZERO;
        world.always(() -> {
                    assertThat(cloud.machines).hasSizeLessThanOrEqualTo(1);
                    assertThat(cloud.addresses).hasSizeLessThanOrEqualTo(1);
                })
                .accepted(put(1, 0, ""));
        world.advance(Duration.ofMinutes(20));
        assertThat(cloud.creations).hasSizeBetween(8, 12);
        assertThat(status().failure())
                .isEqualTo(
                        new ProvisionStatus.Failure(Step.CREATING_MACHINES, "dev-master-1: No valid host was found."));
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.CLUSTER_PROVISION_FAILED);

        cloud.outOfHosts = false;
        world.advance(Duration.ofMinutes(6));
        assertThat(world.phaseOf("dev")).isEqualTo(ClusterPhase.READY);
        assertThat(status().failure()).isNull();
    }

    @Test
    void aRestartDuringADeletionGoesOnDeletingAndCreatesNothing() {
        cloud.answers = task ->
                task instanceof Task.Create && cloud.creations.size() == 2 ? Task.Result.REFUSED : Task.Result.DONE;
        world.accepted(put(1, 3, ""));
        world.advanceSeconds(20);
        cloud.answers = task -> Task.Result.POSTPONED;
        assertThat(world.accepted(new Command.Delete(Kind.CLUSTER, World.key("dev"), false))
                        .effect())
                .isEqualTo(Reply.Effect.DELETING);
        assertThat(world.refused(new Command.SetCordon(World.key("dev"), null, Command.SetCordon.Step.UNCORDON, false))
                        .detail())
                .contains("cannot be called off");

        cloud.answers = task -> Task.Result.DONE;
        world.restartAfter(Duration.ofSeconds(5)).advanceSeconds(40);
        assertThat(cloud.creations).hasSize(2);
        assertNothingIsLeft(world);
    }

    @Test
    void theReplyToAChangeShowsTheStepThatFollowsFromIt() {
        build(1, 1);

        var changed = (Cluster) world.accepted(put(1, 2, "")).resource();

        assertThat(changed.status().provision().step()).isEqualTo(Step.CREATING_MACHINES);
    }

    @Test
    void aWorkerIsDrainedBeforeItsMachineGoesAndStaysWhileItsWorkHasNowhereToGo() {
        build(1, 2);
        world.workload("web", "replicas: 3").advanceSeconds(5);
        world.accepted(put(1, 1, ""));
        world.advanceSeconds(120);
        assertThat(status().progress()).isEqualTo("Removing node-2 (Draining).");
        assertThat(cloud.machines).hasSize(3);

        world.always(() -> assertThat(world.servingOn("web")).hasSizeGreaterThanOrEqualTo(3));
        world.cluster("spare", "").advanceSeconds(30);
        assertThat(cloud.machines).hasSize(2);
        assertThat(status().step()).isEqualTo(Step.DONE);
        assertThat(world.storedCluster("dev").status().cordons()).isEmpty();
    }

    @Test
    void aVanishedMasterIsReplacedAndAnotherTakesOverTheEndpoint() {
        build(3, 0);
        Node lost = status().nodes().get(0);
        cloud.destroy(lost.machineId());
        world.advanceSeconds(90);

        List<Node> nodes = status().nodes();
        assertThat(nodes.get(0).name()).isEqualTo(lost.name());
        assertThat(nodes.get(0).founder()).isFalse();
        assertThat(nodes.get(1).publicIp()).isEqualTo(status().endpoint().host());
        assertThat(nodes).extracting(Node::publicIp).doesNotContainNull().doesNotHaveDuplicates();
        assertThat(cloud.addresses).hasSize(3);
        assertThat(world.eventTypes()).containsOnlyOnce(EventType.CLUSTER_MACHINE_LOST);
    }

    @Test
    void anEndpointWhoseAddressWasReleasedIsNamed() {
        build(1, 0);
        cloud.addresses.clear();
        world.advanceSeconds(90);
        assertThat(world.storedCluster("dev").status().reason()).contains("127.20.0.1, is no longer in the cloud");
    }

    @Test
    void aFailedListingReplacesNothing() {
        build(1, 1);
        cloud.listingFails = true;
        world.restartAfter(Duration.ofMinutes(1)).advance(Duration.ofMinutes(5));
        assertThat(world.storedCluster("dev").status().reason())
                .isEqualTo("Its machines cannot be looked after: The listing failed.");
        cloud.listingFails = false;
        world.advanceSeconds(60);
        assertThat(cloud.creations).hasSize(2);
        assertThat(world.storedCluster("dev").status().reason()).isEmpty();
    }

    @Test
    void withoutPublicAddressesTheFirstMastersOwnIsTheEndpoint() {
        cloud.publicAddresses = false;
        world.accepted(put(1, 2, ""));
        assertThat(cloud.creations).hasSize(1);
        world.advanceSeconds(30);
        assertThat(status().endpoint())
                .isEqualTo(new HostPort(status().nodes().get(0).privateIp(), 6443));
        assertThat(cloud.machines).hasSize(3);
    }

    @Test
    void whatHasNoOwnerIsLeftAloneAndNamed() {
        build(1, 0);
        Cluster cluster = world.storedCluster("dev");
        var unknown = new MachineMark("here", cluster.uid(), "from-a-later-backup", Resources.NONE);
        cloud.add(unknown, Instant.EPOCH);
        world.advanceSeconds(90);
        assertThat(cloud.machines.values())
                .extracting(vm ->
                        Ownerless.reason(world.situation().fleet(), vm.machine().mark(), Remnants.Sort.MACHINE))
                .containsExactly(Optional.empty(), Optional.of("Cluster dev has no such node."));
        assertThat(world.refused(new Command.Delete(Kind.PROVIDER_CONFIG, cluster.generatedConfig(), false))
                        .detail())
                .contains("in use");
        assertThat(world.accepted(new Command.Delete(Kind.CLUSTER, cluster.key(), true))
                        .warnings())
                .singleElement()
                .asString()
                .contains("muster get leftovers");
    }

    @Test
    void aCloudKeepsItsProjectWhileItHasInstances() {
        var run = new World("providers.map.openstack=fake");
        run.cluster("lab", "provider: openstack, cloud: {projectId: first}");
        run.accepted(cloudIn("second"));
        run.advanceSeconds(5);
        run.workload("web", "replicas: 1").advanceSeconds(5);
        assertThat(run.refused(cloudIn("third")).detail()).contains("spec.cloud.projectId", "1 instance");
    }

    private static Command cloudIn(String project) {
        return World.put(
                Kind.CLUSTER,
                "lab",
                "provider: openstack, capacity: {cpu: 4}, cloud: {projectId: %s}".formatted(project));
    }

    private void build(int masters, int workers) {
        world.remote("dev").total = Resources.of(4000, 0);
        world.remote("dev").nodes = Math.max(1, workers);
        world.accepted(put(masters, workers, ""));
        world.advanceSeconds(30);
        assertThat(world.phaseOf("dev")).isEqualTo(ClusterPhase.READY);
    }

    private ProvisionStatus status() {
        return world.storedCluster("dev").status().provision();
    }

    private static Command put(int masters, int workers, String more) {
        return World.put(
                Kind.CLUSTER,
                "dev",
                "provider: fake, provision: {masters: %d, workers: %d, masterFlavor: large, template: ubuntu, %s}"
                        .formatted(masters, workers, more));
    }

    private static void assertNothingIsLeft(World world) {
        assertThat(world.database.all(Cluster.class)).isEmpty();
        assertThat(world.database.all(ProviderConfig.class)).isEmpty();
        assertThat(world.cloud.machines).isEmpty();
        assertThat(world.cloud.addresses).isEmpty();
    }
}
