package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.model.Assignment;
import dev.muster.model.Cluster;
import dev.muster.model.ErrorCode;
import dev.muster.model.Feature;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.Volume;
import dev.muster.model.WaitCode;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EverywhereTest {
    private static final String EACH = "per: cluster";
    private static final String SECOND = ", run: {process: {command: [two]}}";

    private final World world = World.withClusters("a", "b", "c");

    @Test
    void itFollowsClustersAsTheyComeAndGoAndStopMatching() {
        world.workload(
                "till", EACH + ", replicas: 2, placement: {where: {provider: [fake]}, awayFrom: [{workload: nobody}]}");
        assertThat(world.servingOn("till")).containsExactly("a", "a", "b", "b", "c", "c");

        world.cluster("d", "").accepted(new Command.Delete(Kind.CLUSTER, World.key("a"), false));
        world.cluster("b", "taints: [{key: closed}]").advanceSeconds(5);

        assertThat(world.runningOn("till")).containsExactly("c", "c", "d", "d");
        assertThat(world.status("till").wanted()).isEqualTo(4);
        assertThat(world.status("till").phase()).isEqualTo(WorkloadPhase.READY);
        assertThat(world.database.find(Cluster.class, World.key("a"))).isEmpty();

        world.accepted(new Command.Scale(World.key("till"), 1));
        assertThat(world.runningOn("till")).containsExactly("c", "d");
        world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("till"), false));
        assertThat(world.database.all(Instance.class)).isEmpty();
        assertThat(world.database.all(Workload.class)).isEmpty();
    }

    @Test
    void aNewSiteGetsItsOwnInstanceAndAnOfflineOneKeepsItsOwn() {
        world.workload("till", EACH);
        List<String> uids = world.instances("till").stream().map(Instance::uid).toList();
        world.link(Remote.Link.CUT, "a").advanceSeconds(600).cluster("d", "");

        assertThat(world.restartAfter(Duration.ofHours(1)).advanceSeconds(600).runningOn("till"))
                .containsExactly("a", "b", "c", "d");
        assertThat(world.status("till").code()).isEqualTo(WaitCode.CLUSTER_OUT);

        world.link(Remote.Link.UP, "a").advanceSeconds(20);
        assertThat(world.status("till").phase()).isEqualTo(WorkloadPhase.READY);
        assertThat(world.instances("till"))
                .extracting(Instance::uid)
                .containsAll(uids)
                .hasSize(4);
    }

    @Test
    void aSiteThatIsOfflineAtTheStartIsWaitedForAndRefusesNothing() {
        world.link(Remote.Link.CUT, "a").advanceSeconds(20).workload("till", EACH);
        assertThat(world.status("till").reason()).contains("cluster a is Unreachable");
        assertThat(world.status("till").wanted()).isEqualTo(3);

        assertThat(world.link(Remote.Link.UP, "a").advanceSeconds(10).servingOn("till"))
                .containsExactly("a", "b", "c");
    }

    @Test
    void aFullSiteRefusesItOrIsWaitedFor() {
        world.workload("hog", "resources: {cpu: 4}, placement: {where: {cluster: [b]}}");
        assertThat(world.refused(World.put("till", EACH)).detail()).contains("cluster b has no room");

        world.workload("till", EACH + ", placement: {whenFull: wait}");
        assertThat(world.status("till").code()).isEqualTo(WaitCode.NO_ROOM);
        world.accepted(new Command.Delete(Kind.WORKLOAD, World.key("hog"), false));
        assertThat(world.servingOn("till")).containsExactly("a", "b", "c");
    }

    @Test
    void aSiteThatLacksRoomForSeveralReplicasIsCountedOnce() {
        world.workload("till", EACH + ", replicas: 6, placement: {whenFull: wait}");
        assertThat(world.status("till").reason()).contains("cluster c has no room for it. ");

        world.cluster("d", "");
        assertThat(world.status("till").reason()).contains("cluster c has no room for it; and 1 more.");
    }

    @Test
    void aRolloutStopsFirstGoesInWavesAndCatchesUpASiteThatWasOffline() {
        String spec = EACH + ", rollout: {waves: [{where: {cluster: [b]}, soak: 1m}]}";
        world.workload("till", spec).link(Remote.Link.CUT, "a").advanceSeconds(20);
        world.always(() -> assertThat(world.runningOn("till")).doesNotHaveDuplicates());

        world.workload("till", spec + SECOND).advanceSeconds(10).cluster("d", "");
        assertThat(versions()).containsExactly("a1", "b2", "c1", "d1");
        world.advanceSeconds(70);
        assertThat(versions()).containsExactly("a1", "b2", "c2", "d2");
        assertThat(world.status("till").stableVersion()).isEqualTo(2);

        world.link(Remote.Link.UP, "a").advanceSeconds(20);
        assertThat(versions()).containsExactly("a2", "b2", "c2", "d2");
        assertThat(world.status("till").rollout()).isNull();
    }

    @Test
    void onEachNodeItFollowsNodesAndWaitsForOneThatIsOffline() {
        world.remote("a").nodes = 2;
        world.advanceSeconds(5)
                .workload("till", "per: node, resources: {cpu: 100m}, placement: {where: {cluster: [a]}}");
        world.remote("a").nodes = 3;
        world.remote("a").deadNodes.add("node-1");
        world.advanceSeconds(600);
        assertThat(nodes()).containsExactly("node-1", "node-2", "node-3");

        world.accepted(new Command.SetCordon(World.key("a"), "node-2", Command.SetCordon.Step.DRAIN, false));
        world.workload("till", "per: node, resources: {cpu: 100m}, placement: {where: {cluster: [a]}}" + SECOND)
                .advanceSeconds(5);
        assertThat(nodes()).containsExactly("node-1", "node-3");
        assertThat(world.remote("a").started).allMatch(Assignment::nodeBound);

        world.remote("a").deadNodes.clear();
        world.accepted(new Command.SetCordon(World.key("a"), "node-2", Command.SetCordon.Step.UNCORDON, false));
        world.advanceSeconds(20);
        assertThat(nodes()).containsExactly("node-1", "node-2", "node-3");
        assertThat(world.status("till").phase()).isEqualTo(WorkloadPhase.READY);
    }

    @Test
    void oneForEachClusterIsReplacedOnAnotherNodeOfItsCluster() {
        world.remote("a").nodes = 2;
        world.advanceSeconds(5).workload("till", EACH + ", placement: {where: {cluster: [a]}}");
        String first = world.instance("till").spec().node();
        world.remote("a").deadNodes.add(first);

        assertThat(world.advanceSeconds(60).instances("till"))
                .filteredOn(instance -> instance.status().ready())
                .singleElement()
                .satisfies(instance -> assertThat(instance.spec().node()).isNotEqualTo(first));
    }

    @Test
    void whatCannotBeDoneWithItIsRefused() {
        world.workload("till", EACH);
        assertThat(world.refused(new Command.Move(world.instances("till").get(0).key(), null, false))
                        .detail())
                .contains("never moves");
        assertThat(world.refused(new Command.Scale(World.key("till"), 101)).detail())
                .contains("0 to 100");
        assertThat(world.refused(World.put("till", "replicas: 500")).detail()).contains("spec.per cannot change");
        assertThat(world.refused(new Command.AddReplica(World.key("till"))).code())
                .isEqualTo(ErrorCode.CONFLICT);
    }

    @Test
    void itsWholeCountIsHeldToTheQuota() {
        world.global(Kind.NAMESPACE, "default", "quota: {instances: 3}");
        assertThat(world.refused(World.put("till", EACH + ", replicas: 2")).code())
                .isEqualTo(ErrorCode.QUOTA_EXCEEDED);
        assertThat(world.workload("till", EACH).cluster("d", "").status("till").code())
                .isEqualTo(WaitCode.QUOTA_EXCEEDED);
    }

    @Test
    void anOldSiteOrNodeIsNotSentWhatItWouldDrop() {
        String files = "run: {process: {command: [serve]}, files: [{path: a, content: b}]}, resources: {cpu: 100m}";
        world.remote("a").supports = List.of();
        world.remote("b").nodes = 2;
        world.remote("b").oldNodes.add("node-1");
        world.advanceSeconds(5).workload("web", files + ", replicas: 4, placement: {where: {cluster: [a, b]}}");
        assertThat(world.instances("web"))
                .allMatch(instance -> instance.spec().cluster().equals("b")
                        && "node-2".equals(instance.spec().node()));

        world.workload("till", files + ", per: cluster, placement: {whenFull: wait}");
        assertThat(world.status("till").reason()).contains("cluster a is a cluster without support");
        world.remote("a").supports = Feature.ALL;
        assertThat(world.advanceSeconds(5).servingOn("till")).containsExactly("a", "b", "c");
    }

    @Property(tries = 60, seed = "20300601")
    void afterAnyTroubleEachClusterHasItsOwnAndNeverHadMore(@ForAll long seed) {
        var random = new Random(seed);
        var world = World.withClusters("a", "b", "c", "d");
        String volumes = random.nextBoolean() ? ", volumes: [{name: data, path: data}]" : "";
        IntFunction<String> spec = version -> EACH + ", run: {process: {command: [v%d]}%s}".formatted(version, volumes);
        world.workload("till", spec.apply(0))
                .always(() -> assertThat(world.runningOn("till")).doesNotHaveDuplicates());
        for (int step = 1; step < 15; step++) {
            String cluster = List.of("a", "b", "c", "d").get(random.nextInt(4));
            switch (random.nextInt(7)) {
                case 0 -> world.link(Remote.Link.CUT, cluster);
                case 1 -> world.link(Remote.Link.UP, cluster);
                case 2 -> world.workload("till", spec.apply(step));
                case 3 -> world.restartAfter(Duration.ofSeconds(5));
                case 4 ->
                    world.accepted(new Command.SetCordon(World.key(cluster), null, Command.SetCordon.Step.DRAIN, true));
                case 5 ->
                    world.accepted(
                            new Command.SetCordon(World.key(cluster), null, Command.SetCordon.Step.UNCORDON, false));
                default ->
                    world.instances("till").stream()
                            .findFirst()
                            .ifPresent(instance ->
                                    world.accepted(new Command.Delete(Kind.INSTANCE, instance.key(), false)));
            }
            world.advanceSeconds(random.nextInt(40));
        }
        for (String cluster : List.of("a", "b", "c", "d"))
            world.link(Remote.Link.UP, cluster)
                    .accepted(new Command.SetCordon(World.key(cluster), null, Command.SetCordon.Step.UNCORDON, false));

        assertThat(world.advanceSeconds(90).servingOn("till")).containsExactly("a", "b", "c", "d");
        assertThat(world.status("till").phase()).isEqualTo(WorkloadPhase.READY);
        assertThat(world.database.all(Volume.class)).hasSize(volumes.isEmpty() ? 0 : 4);
    }

    private List<String> versions() {
        return world.instances("till").stream()
                .map(instance -> instance.spec().cluster() + instance.spec().version())
                .sorted()
                .toList();
    }

    private List<String> nodes() {
        return world.instances("till").stream()
                .map(instance -> instance.spec().node())
                .sorted()
                .toList();
    }
}
