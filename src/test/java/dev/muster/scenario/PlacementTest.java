package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.Namespace;
import dev.muster.model.Problem;
import dev.muster.model.WaitCode;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final String AMSTERDAM = "location: {latitude: 52.37, longitude: 4.9}";
    private static final String FRANKFURT = "location: {latitude: 50.11, longitude: 8.68}";
    private static final String NEW_YORK = "location: {latitude: 40.71, longitude: -74.01}";
    private static final String NEAR_FRANKFURT = "near: {latitude: 50.1, longitude: 8.7";

    private static World scale(World world, String workload, int replicas) {
        world.accepted(new Command.Scale(World.key(workload), replicas));
        return world;
    }

    @Test
    void scalesOutToTheCheapestAndInFromTheDearest() {
        var world = new World()
                .cluster("own", "price: 0.01")
                .cluster("cloud", "price: 0.09")
                .cluster("colo", "price: 0.04");
        assertThat(world.workload("web", "replicas: 3, placement: {prefer: {price: 1}}")
                        .runningOn("web"))
                .containsOnly("own");
        List<Instance> first = world.instances("web");
        assertThat(scale(world, "web", 10).runningOn("web"))
                .containsExactly("cloud", "cloud", "colo", "colo", "colo", "colo", "own", "own", "own", "own");
        assertThat(world.instances("web")).as("scaling up moves nothing").containsAll(first);
        assertThat(scale(world, "web", 5).runningOn("web")).containsExactly("colo", "own", "own", "own", "own");
    }

    @Test
    void scalingInGoesByPriceEvenWhereTheDearestCameFirst() {
        var world = new World()
                .cluster("cloud", "price: 0.09")
                .workload("web", "replicas: 2, placement: {prefer: {price: 1}}")
                .cluster("own", "price: 0.01");
        assertThat(scale(scale(world, "web", 4), "web", 2).runningOn("web")).containsExactly("own", "own");
    }

    @Test
    void priceAndDistanceAreWeighedInOneDecision() {
        var world = new World()
                .cluster("fra", "price: 0.10, " + FRANKFURT)
                .cluster("ams", "price: 0.03, " + AMSTERDAM)
                .cluster("nyc", "price: 0.02, " + NEW_YORK);
        assertThat(world.workload("close", "placement: {" + NEAR_FRANKFURT + "}, prefer: {distance: 1}}")
                        .runningOn("close"))
                .containsExactly("fra");
        assertThat(world.workload("cheap", "placement: {" + NEAR_FRANKFURT + "}, prefer: {price: 1}}")
                        .runningOn("cheap"))
                .containsExactly("nyc");
        assertThat(world.workload("both", "placement: {" + NEAR_FRANKFURT + "}, prefer: {price: 2, distance: 1}}")
                        .runningOn("both"))
                .containsExactly("ams");
        assertThat(world.refused(World.put("far", "replicas: 7, placement: {" + NEAR_FRANKFURT + ", withinKm: 400}}"))
                        .detail())
                .contains("only 6 of 7", "1 cluster not within near.withinKm");
    }

    @Test
    void balancePrefersTheClusterWhoseCpuAndMemoryEndUpEven() {
        var world = new World()
                .cluster("lean", "capacity: {cpu: 4, memory: 4Gi}")
                .cluster("plump", "capacity: {cpu: 4, memory: 64Gi}");
        assertThat(world.workload("web", "resources: {cpu: 2, memory: 2Gi}, placement: {prefer: {balance: 1}}")
                        .runningOn("web"))
                .containsExactly("lean");
    }

    @Test
    void spreadIsEvenOnEachLevelAndItsMaxIsHard() {
        var world = new World()
                .cluster("a1", "region: a, zones: [a1]")
                .cluster("a2", "region: a, zones: [a2]")
                .cluster("a3", "region: a, zones: [a2]")
                .cluster("b1", "region: b, zones: [b1], price: 9");
        String spread = "placement: {spread: [{by: region, max: 3}, {by: zone}]}";
        assertThat(world.workload("web", "replicas: 4, " + spread).runningOn("web"))
                .containsExactly("a1", "a2", "b1", "b1");
        assertThat(world.refused(new Command.Scale(World.key("web"), 7)).detail())
                .contains("4 clusters at a max of spread or tiers");
        assertThat(scale(world, "web", 2).runningOn("web")).hasSize(2).containsOnlyOnce("b1");
    }

    @Test
    void tiersFillInOrderAndEmptyInReverse() {
        var world = new World().cluster("own", "operator: own, price: 5").cluster("cloud", "");
        world.workload("web", "replicas: 5, placement: {tiers: [{where: {operator: [own]}, max: 3}, {where: {}}]}");
        assertThat(world.runningOn("web")).containsExactly("cloud", "cloud", "own", "own", "own");
        assertThat(scale(world, "web", 2).runningOn("web")).containsExactly("own", "own");
    }

    @Test
    void packingFillsOneClusterBeforeTheNextAndRoomSharesInProportion() {
        assertThat(World.withClusters("a", "b")
                        .workload("web", "replicas: 5, placement: {pack: true}")
                        .runningOn("web"))
                .containsExactly("a", "a", "a", "a", "b");
        var world = new World()
                .cluster("big", "capacity: {cpu: 30}")
                .cluster("small", "capacity: {cpu: 10}")
                .workload("web", "replicas: 20");
        assertThat(Collections.frequency(world.runningOn("web"), "small")).isEqualTo(5);
    }

    @Test
    void flavorsAreAlternativesEachWithItsOwnCount() {
        var world = new World()
                .cluster("a", "capacity: {flavors: {large: 5}}")
                .cluster("b", "capacity: {flavors: {small: 2, large: 1}}");
        world.workload("vm", "replicas: 2, run: {vm: {image: debian}}, resources: {flavors: [small, large]}");
        assertThat(world.runningOn("vm")).containsExactly("b", "b");
        assertThat(scale(world, "vm", 8).storedCluster("b").status().allocated().asMap())
                .isEqualTo(Map.of("flavor/small", 2L, "flavor/large", 1L));
        assertThat(world.refused(new Command.Scale(World.key("vm"), 9)).detail())
                .contains("a has no flavor small or large left");
    }

    @Test
    void storageAddressesAndDevicesAreCounted() {
        var world = new World()
                .cluster("plain", "")
                .cluster("rich", "capacity: {cpu: 8, eips: 3, storage: {ssd: 100Gi}, devices: {gpu: 2}}");
        assertThat(world.workload("train", "replicas: 2, resources: {eips: 1, storage: {ssd: 40Gi}, devices: {gpu: 1}}")
                        .runningOn("train"))
                .containsExactly("rich", "rich");
        assertThat(world.refused(World.put("store", "resources: {storage: {ssd: 22Gi}}"))
                        .detail())
                .contains("rich lacks 2Gi of ssd storage");
        assertThat(world.refused(World.put("edge", "resources: {eips: 2}")).detail())
                .contains("rich lacks 1 elastic IP");
    }

    @Test
    void processesThatNameAPortEachGetANodeOfTheirOwn() {
        var world = new World();
        world.remote("rack").nodes = 2;
        String run = "run: {process: {command: [serve]}, ports: [{name: http, port: 8080}]}";
        world.cluster("rack", "").workload("web", "replicas: 2, " + run);
        assertThat(world.instances("web"))
                .extracting(instance -> instance.spec().node())
                .containsExactly("node-1", "node-2");
        assertThat(world.refused(World.put("other", run)).detail()).contains("no node on which ports [8080] are free");
    }

    @Test
    void taintsKeepOffWhatDoesNotTolerateThem() {
        var world = World.withClusters("a")
                .workload("web", "")
                .cluster("b", "taints: [{key: spot, effect: preferNoSchedule}]");
        assertThat(scale(world, "web", 2).runningOn("web")).containsExactly("a", "a");
        assertThat(scale(world.cluster("a", "taints: [{key: old, effect: noSchedule}]"), "web", 3)
                        .runningOn("web"))
                .containsExactly("a", "a", "b");
        assertThat(world.cluster("a", "taints: [{key: old}]").runningOn("web")).containsExactly("b", "b", "b");
        assertThat(world.workload("brave", "placement: {tolerations: [{key: old}]}")
                        .runningOn("brave"))
                .containsExactly("a");
    }

    @Test
    void workloadFollowsTheOneThatItMustBeWith() {
        var world =
                World.withClusters("a", "b").workload("cache", "placement: {with: [{workload: db}], whenFull: wait}");
        assertThat(world.status("cache").reason()).contains("2 clusters not where the instance must be");
        assertThat(world.workload("db", "placement: {where: {cluster: [b]}}").runningOn("cache"))
                .containsExactly("b");
        assertThat(world.workload("db", "placement: {where: {cluster: [a]}}").runningOn("cache"))
                .containsExactly("a");
    }

    @Test
    void keepingAwayHoldsBothWays() {
        var world = new World()
                .cluster("a1", "region: a")
                .cluster("a2", "region: a")
                .cluster("b", "region: b")
                .workload("main", "placement: {where: {region: [a]}}");
        assertThat(world.workload("standby", "replicas: 2, placement: {awayFrom: [{workload: main, by: region}]}")
                        .runningOn("standby"))
                .containsOnly("b");
        assertThat(world.workload("main", "replicas: 8").runningOn("main")).doesNotContain("b");
        assertThat(world.refused(new Command.Scale(World.key("main"), 9)).detail())
                .contains("1 cluster too near");
    }

    @Test
    void changedConstraintMovesOnlyTheInstancesThatBreakIt() {
        var world = new World()
                .cluster("a", "region: a")
                .cluster("b", "region: b")
                .workload("web", "replicas: 4")
                .cluster("c", "region: c");
        List<Instance> onB = world.instances("web").stream()
                .filter(instance -> instance.spec().cluster().equals("b"))
                .toList();
        world.always(() -> assertThat(world.servingOn("web")).hasSizeGreaterThanOrEqualTo(4));
        assertThat(world.workload("web", "placement: {where: {region: [b, c]}}").runningOn("web"))
                .containsExactly("b", "b", "c", "c");
        assertThat(world.instances("web")).containsAll(onB);
        assertThat(world.cluster("d", "")
                        .workload("web", "placement: {spread: [{by: cluster, max: 1}]}")
                        .runningOn("web"))
                .containsExactly("a", "b", "c", "d");
    }

    @Test
    void roomGoesToTheHigherPriorityBeforeTheOlder() {
        var world =
                World.withClusters("a").workload("hog", "replicas: 4").workload("old", "placement: {whenFull: wait}");
        world.advanceSeconds(5).workload("urgent", "priority: 10, placement: {whenFull: wait}");
        assertThat(scale(world, "hog", 3).runningOn("urgent")).hasSize(1);
        assertThat(world.runningOn("old")).isEmpty();
    }

    @Test
    void quotaRefusesOrHoldsBackNewReplicasButNeverAReplacement() {
        var world = World.withClusters("a", "b")
                .global(Kind.NAMESPACE, "default", "quota: {cpu: 3}")
                .workload("web", "replicas: 2");
        Problem problem = world.refused(World.put("api", "replicas: 2"));
        assertThat(problem.code()).isEqualTo(ErrorCode.QUOTA_EXCEEDED);
        assertThat(problem.detail())
                .contains("allows 3 of cpu, and other workloads use 2 of cpu", "enough for 1 of its 2 replicas");
        assertThat(world.refused(World.put("web", "resources: {cpu: 2}, placement: {whenFull: wait}"))
                        .code())
                .isEqualTo(ErrorCode.QUOTA_EXCEEDED);

        assertThat(world.workload("batch", "replicas: 3, placement: {whenFull: wait}")
                        .status("batch")
                        .code())
                .isEqualTo(WaitCode.QUOTA_EXCEEDED);
        assertThat(world.link(Remote.Link.DOWN, "a").advanceSeconds(40).servingOn("web"))
                .containsExactly("b", "b");
        assertThat(scale(world, "web", 1).servingOn("batch")).hasSize(2);
        assertThat(world.global(Kind.NAMESPACE, "default", "quota: {instances: 4}")
                        .servingOn("batch"))
                .hasSize(3);
        assertThat(world.database.all(Namespace.class).get(0).status().instances())
                .isEqualTo(4);
    }

    @Test
    void failbackWaitsUntilTheBetterClusterHasBeenHealthyAndMovesOneAtATime() {
        var world = new World().cluster("own", "price: 0.01").cluster("cloud", "price: 0.09");
        world.workload("web", "replicas: 3, placement: {prefer: {price: 1}}, failover: {failback: {after: 2m}}")
                .workload("stays", "placement: {prefer: {price: 1}}");
        world.remote("own").startDelay = Duration.ofSeconds(3);
        world.link(Remote.Link.DOWN, "own")
                .advanceSeconds(60)
                .link(Remote.Link.UP, "own")
                .advanceSeconds(115);
        assertThat(world.runningOn("web")).containsExactly("cloud", "cloud", "cloud");

        world.always(() -> assertThat(world.servingOn("web")).hasSizeBetween(3, 4))
                .always(() -> assertThat(world.runningOn("web")).hasSizeLessThan(5));
        assertThat(world.advanceSeconds(60).runningOn("web")).containsExactly("own", "own", "own");
        assertThat(world.runningOn("stays")).containsExactly("cloud");
        int written = world.database.rowsWritten;
        assertThat(world.advanceSeconds(600).database.rowsWritten).isEqualTo(written);
    }
}
