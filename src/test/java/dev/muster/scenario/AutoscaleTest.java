package dev.muster.scenario;

import static dev.muster.scenario.Apps.components;
import static dev.muster.scenario.Apps.order;
import static dev.muster.scenario.Apps.part;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Observation;
import dev.muster.core.Reply;
import dev.muster.model.Bytes;
import dev.muster.model.Cpu;
import dev.muster.model.EventType;
import dev.muster.model.Usage;
import dev.muster.model.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AutoscaleTest {
    private static final String WEB =
            "resources: {cpu: 100m}, autoscale: {min: 2, max: 20, requestsInFlight: 10, scaleDownAfter: 2m}";
    private static final String TARGET = "autoscale: {requestsInFlight: 10, scaleDownAfter: 1m}";

    private final World world = World.withClusters("east");
    private final Apps shop = new Apps(world);

    @Test
    void itScalesUpPromptlyAndDownGentlyAndGivesItsNumbers() {
        world.workload("web", WEB);
        shop.load(Map.of("web", 120.0), 25);
        assertThat(replicas("web")).isEqualTo(12);
        assertThat(shop.scalings().get(0))
                .isEqualTo(
                        "Scaled from 2 to 6 replicas: requestsInFlight is 60 on average over 2 instances, and its target is 10.");

        shop.load(Map.of("web", 5.0), 110);
        assertThat(replicas("web")).isEqualTo(12);
        shop.load(Map.of("web", 5.0), 30);
        assertThat(replicas("web")).isEqualTo(9);
        shop.load(Map.of("web", 5.0), 300);
        assertThat(replicas("web")).isEqualTo(2);
    }

    @Test
    void itRunsAheadOfASteadyRise() {
        world.workload("web", WEB);
        for (double load = 20; load <= 60; load += 10) shop.load(Map.of("web", load), 10);
        assertThat(replicas("web")).isGreaterThan(6);
    }

    @Property(tries = 15, seed = "20300701")
    void aNoisyLoadDoesNotMakeItOscillate(@ForAll long seed) {
        var random = new Random(seed);
        var noisy = new Apps(World.withClusters("east").workload("web", WEB));
        double mean = 25 + random.nextInt(100);
        for (int step = 0; step < 120; step++) noisy.load(Map.of("web", mean * random.nextDouble(0.93, 1.07)), 10);

        List<Integer> counts = noisy.scalings().stream()
                .map(message -> Integer.parseInt(message.split(" ", -1)[4]))
                .toList();
        long turns = IntStream.range(2, counts.size())
                .filter(i -> (counts.get(i) > counts.get(i - 1)) != (counts.get(i - 1) > counts.get(i - 2)))
                .count();
        assertThat(turns).as("%s", counts).isLessThanOrEqualTo(1);
    }

    @Test
    void applyingItAgainKeepsTheAutoscalersCount() {
        world.workload("web", WEB + ", replicas: 3");
        shop.load(Map.of("web", 60.0), 20);

        assertThat(world.accepted(World.put("web", WEB + ", replicas: 3")).effect())
                .isEqualTo(Reply.Effect.UNCHANGED);
        assertThat(replicas("web")).isEqualTo(6);
        assertThat(world.workload("web", WEB.replace("20", "4")).status("web").wanted())
                .isEqualTo(4);
        assertThat(world.refused(new Command.Scale(World.key("web"), 9)).detail())
                .contains("from 2 to 4");
    }

    @Test
    void silenceAndARestartScaleNothingDown() {
        world.workload("web", WEB + ", replicas: 8").advanceSeconds(600);
        shop.load(Map.of("web", 1.0), 100);
        world.restartAfter(Duration.ofHours(1));
        shop.load(Map.of("web", 1.0), 100);
        assertThat(replicas("web")).isEqualTo(8);
    }

    @Test
    void cpuAndMemoryAreSharesOfTheRequestAndTheHigherWins() {
        world.workload("web", "resources: {cpu: 200m, memory: 100Mi}, autoscale: {max: 5, cpu: 50, memory: 30}");
        world.observe(new Observation.UsageSeen(
                world.storedCluster("east").ref(),
                List.of(new Usage(world.instance("web").uid(), new Cpu(200), new Bytes(90 * Bytes.MIB)))));

        assertThat(world.advanceSeconds(10).status("web").wanted()).isEqualTo(3);
        assertThat(shop.scalings()).singleElement().asString().contains("memory is 90%", "target is 30%");
    }

    @Test
    void dependentsKeepTheirProportionsAndComeBackTogether() {
        shop.deploy(components(
                        part("web", "min: 2, max: 9, " + TARGET),
                        part("api", "min: 3, max: 20, " + TARGET),
                        part("db", "max: 2"))
                + ", dependencies: {scalingDependents: [{aliases: [web, api, db]}]}");
        shop.load(Map.of("shop.web", 50.0, "shop.api", 1.0), 200);
        assertThat(List.of(replicas("shop.web"), replicas("shop.api"), replicas("shop.db")))
                .containsExactly(5, 8, 2);
        assertThat(shop.scalings())
                .anyMatch(message -> message.contains("in proportion to web, which wants 5 with a minimum of 2"));

        shop.load(Map.of("shop.web", 1.0, "shop.api", 1.0), 200);
        assertThat(List.of(replicas("shop.web"), replicas("shop.api"), replicas("shop.db")))
                .containsExactly(2, 3, 1);
    }

    @Test
    void aGroupGrowsByWholeInstancesInOrderPassesTheNeedUpAndShrinksAgain() {
        shop.deploy("groups: [{alias: region, max: 2, groups: [{alias: cell, max: 2, "
                + components("db", part("web", "max: 2, " + TARGET)) + order("all", "db, web") + "}]}]");
        shop.load(Map.of("shop.web", 35.0), 200);
        assertThat(workloads()).containsExactly("shop.db", "shop.db.1.2", "shop.web", "shop.web.1.2");
        assertThat(shop.story(0, EventType.COMPONENT_ACTIVE)).containsSubsequence("db.1.2", "web.1.2");

        shop.load(Map.of("shop.web", 55.0), 200);
        assertThat(workloads()).contains("shop.web.2").hasSize(6);
        assertThat(shop.scalings())
                .anyMatch(message -> message.startsWith(
                        "Scaled region from 1 to 2 group instances: cell needs more than its maximum of 2 (web"));

        shop.load(Map.of("shop.web", 2.0), 500);
        assertThat(workloads()).hasSize(2);
        assertThat(shop.story(0, EventType.GROUP_SCALED))
                .as(
                        "%s",
                        shop.scalings().stream()
                                .filter(message -> message.contains("group instance"))
                                .toList())
                .hasSize(4);
        assertThat(shop.story(0, EventType.APPLICATION_INACTIVE, EventType.COMPONENT_INACTIVE))
                .isEmpty();
    }

    @Test
    void overflowBurstsToTheNextPartitionAndComesBack() {
        world.cluster("east", "own: ''", "").cluster("cloud", "rented: ''", "");
        shop.deploy(
                components(
                        part(
                                "web",
                                "max: 9, " + TARGET
                                        + ", placement: {tiers: [{where: {anyLabel: [own]}, max: 2}, {where: {anyLabel: [rented]}}]}")));
        shop.load(Map.of("shop.web", 40.0), 30);
        assertThat(world.runningOn("shop.web")).containsExactly("cloud", "cloud", "east", "east");

        shop.load(Map.of("shop.web", 15.0), 200);
        assertThat(world.runningOn("shop.web")).containsExactly("east", "east");
    }

    private int replicas(String workload) {
        return world.status(workload).wanted();
    }

    private List<String> workloads() {
        return world.database.all(Workload.class).stream()
                .map(workload -> workload.metadata().name())
                .sorted()
                .toList();
    }
}
