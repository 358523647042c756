package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Terms;
import dev.muster.model.ErrorCode;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random fleets, pools and workloads, judged by rules that are written again here and share nothing with the planner. */
class RandomFleetTest {
    private record Place(
            String name,
            String region,
            String operator,
            int cpu,
            int gpus,
            int small,
            int large,
            boolean tainted,
            int price) {}

    private record Ask(
            String name,
            int replicas,
            int cpu,
            int gpus,
            boolean flavored,
            Set<String> regions,
            int perRegion,
            int perOperator,
            int perCluster,
            int onOwn,
            boolean tolerant,
            boolean pack) {
        String spec() {
            return ("replicas: %d, resources: {cpu: %d, devices: {gpu: %d}, flavors: [%s]}, placement: {whenFull: wait, pack: %s, where: {region: %s}, tolerations: [%s], "
                            + "spread: [{by: region, max: %d}, {by: operator, max: %d}, {by: cluster, max: %d}], tiers: [{where: {operator: [own]}, max: %d}, {}]}")
                    .formatted(
                            replicas,
                            cpu,
                            gpus,
                            flavored ? "small, large" : "",
                            pack,
                            regions,
                            tolerant ? "{key: spot}" : "",
                            perRegion,
                            perOperator,
                            perCluster,
                            onOwn);
        }
    }

    private final List<Place> places = new ArrayList<>();
    private final List<Ask> asks = new ArrayList<>();

    @Property(tries = 200, seed = "20300102")
    void nothingIsOvercommittedNoConstraintIsBrokenAndNoReplicaThatFitsWaits(@ForAll long seed) {
        var random = new Random(seed);
        World world = build(random, 1 + random.nextInt(3));
        check(world);

        String lost = places.get(random.nextInt(places.size())).name();
        world.accepted(new Command.Delete(Kind.CLUSTER, World.key(lost), true));
        places.removeIf(place -> place.name().equals(lost));
        world.accepted(
                new Command.Delete(Kind.WORKLOAD, World.key(asks.remove(0).name()), false));
        check(world);
    }

    @Property(tries = 30, seed = "20300103")
    void equalInputGivesAnEqualResult(@ForAll long seed) {
        List<Instance> first = build(new Random(seed), 2).database.all(Instance.class);
        assertThat(build(new Random(seed), 2).database.all(Instance.class)).isEqualTo(first);
    }

    @Property(tries = 100, seed = "20300104")
    void requestIsRefusedOnlyWhenTheFleetLacksTheRoom(@ForAll long seed) {
        var random = new Random(seed);
        World world = build(random, 1 + random.nextInt(3));
        int cpu = 1 + random.nextInt(3);
        int room = places.stream()
                .filter(place -> !place.tainted())
                .mapToInt(place -> (int) (place.cpu() - used(world, place, "cpu") / 1000) / cpu)
                .sum();
        assertThat(world.refused(World.put("last", "replicas: %d, resources: {cpu: %d}".formatted(room + 1, cpu)))
                        .code())
                .isEqualTo(ErrorCode.NO_ROOM);
        assertThat(world.workload("last", "replicas: %d, resources: {cpu: %d}".formatted(room, cpu))
                        .runningOn("last"))
                .hasSize(room);
    }

    private World build(Random random, int schedulers) {
        places.clear();
        asks.clear();
        var world = new World();
        for (int i = 1; i < schedulers; i++) world.global(Kind.SCHEDULER, "extra-" + i, "");
        for (int i = 3 + random.nextInt(10); i > 0; i--) {
            var place = new Place(
                    "c" + i,
                    "r" + random.nextInt(3),
                    List.of("own", "acme", "zenith").get(random.nextInt(3)),
                    1 + random.nextInt(12),
                    random.nextInt(3),
                    random.nextInt(3),
                    random.nextInt(3),
                    random.nextInt(5) == 0,
                    random.nextInt(4));
            places.add(place);
            world.cluster(
                    place.name(),
                    "region: %s, operator: %s, price: %d, capacity: {cpu: %d, devices: {gpu: %d}, flavors: {small: %d, large: %d}}, taints: [%s]"
                            .formatted(
                                    place.region(),
                                    place.operator(),
                                    place.price(),
                                    place.cpu(),
                                    place.gpus(),
                                    place.small(),
                                    place.large(),
                                    place.tainted() ? "{key: spot}" : ""));
        }
        for (int i = 2 + random.nextInt(5); i > 0; i--) {
            Set<String> regions =
                    new TreeSet<>(List.of("r" + random.nextInt(3), "r" + random.nextInt(3), "r" + random.nextInt(3)));
            asks.add(new Ask(
                    "w" + i,
                    1 + random.nextInt(9),
                    1 + random.nextInt(3),
                    random.nextInt(4) / 3,
                    random.nextInt(4) == 0,
                    regions,
                    1 + random.nextInt(6),
                    1 + random.nextInt(6),
                    1 + random.nextInt(4),
                    random.nextInt(5),
                    random.nextBoolean(),
                    random.nextBoolean()));
        }
        world.atOnce(asks.stream().map(ask -> World.put(ask.name(), ask.spec())).toList(), Terms.of("test"));
        return world;
    }

    private void check(World world) {
        for (Place place : places) {
            assertThat(used(world, place, "cpu")).isLessThanOrEqualTo(place.cpu() * 1000L);
            assertThat(used(world, place, "device/gpu")).isLessThanOrEqualTo(place.gpus());
            assertThat(used(world, place, "flavor/small")).isLessThanOrEqualTo(place.small());
            assertThat(used(world, place, "flavor/large")).isLessThanOrEqualTo(place.large());
        }
        for (Ask ask : asks) {
            List<Place> where = world.instances(ask.name()).stream()
                    .map(instance -> places.stream()
                            .filter(place -> place.name().equals(instance.spec().cluster()))
                            .findFirst()
                            .orElseThrow())
                    .toList();
            assertThat(where).hasSizeLessThanOrEqualTo(ask.replicas()).allMatch(place -> allows(ask, place, where, 0));
            if (where.size() < ask.replicas())
                assertThat(places)
                        .as("places for a waiting replica of %s", ask)
                        .noneMatch(place -> allows(ask, place, where, 1) && hasRoom(world, ask, place));
        }
    }

    private static boolean allows(Ask ask, Place place, List<Place> where, int more) {
        long sameOperator = where.stream()
                        .filter(other -> other.operator().equals(place.operator()))
                        .count()
                + more;
        return ask.regions().contains(place.region())
                && (ask.tolerant() || !place.tainted())
                && where.stream()
                                        .filter(other -> other.region().equals(place.region()))
                                        .count()
                                + more
                        <= ask.perRegion()
                && sameOperator <= ask.perOperator()
                && (!place.operator().equals("own") || sameOperator <= ask.onOwn())
                && Collections.frequency(where, place) + more <= ask.perCluster();
    }

    private static boolean hasRoom(World world, Ask ask, Place place) {
        return used(world, place, "cpu") + ask.cpu() * 1000L <= place.cpu() * 1000L
                && used(world, place, "device/gpu") + ask.gpus() <= place.gpus()
                && (!ask.flavored()
                        || used(world, place, "flavor/small") + used(world, place, "flavor/large")
                                < place.small() + place.large());
    }

    private static long used(World world, Place place, String counter) {
        return world.database.all(Instance.class).stream()
                .filter(instance -> instance.spec().cluster().equals(place.name()))
                .mapToLong(instance -> instance.spec().resources().get(counter))
                .sum();
    }
}
