package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.muster.core.Command;
import dev.muster.core.Terms;
import dev.muster.model.Application;
import dev.muster.model.Cluster;
import dev.muster.model.Impact;
import dev.muster.model.Instance;
import dev.muster.model.PartPhase;
import dev.muster.model.Resources;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** Asks what a loss or a drain would do to a random fleet, and then lets it happen, second by second. */
class PredictionTest {
    private static final List<String> SORTS = List.of(
            "",
            "",
            "failover: {after: 5s}",
            "failover: {after: 50s}",
            "failover: {mode: atMostOne}",
            "failover: {mode: never}",
            "placement: {spread: [{by: region}]}",
            "placement: {spread: [{by: cluster, max: 1}]}",
            "placement: {where: {region: [r0, r1]}}",
            "per: cluster",
            "run: {container: {image: db}, volumes: [{name: data, path: /data}]}");

    @Property(tries = 60, seed = "20310201", shrinking = ShrinkingMode.OFF)
    void whatIsPredictedIsWhatHappens(@ForAll long seed) {
        var random = new Random(seed);
        World world = fleet(random);
        String region = "r" + random.nextInt(2);
        boolean drains = random.nextInt(4) == 0;
        String choice = "region=" + region;
        Map<String, String> were = places(world);
        double costBefore = cost(world);
        int events = world.database.events.size();

        Impact impact = Questions.ask(world, drains ? Questions.draining(choice) : Questions.losing(choice));
        assertThat(world.settle().database.events).hasSize(events);

        List<Cluster> struck = world.database.all(Cluster.class).stream()
                .filter(cluster -> region.equals(cluster.spec().region()))
                .toList();
        if (drains)
            world.atOnce(
                    struck.stream()
                            .<Command>map(cluster ->
                                    new Command.SetCordon(cluster.key(), null, Command.SetCordon.Step.DRAIN, true))
                            .toList(),
                    Terms.of("test"));
        else
            struck.forEach(
                    cluster -> world.link(Remote.Link.CUT, cluster.metadata().name()));
        world.advanceSeconds(120);

        // A drain's next move waits for the last, so which workload gets which of the places goes by whose start is
        // seen first.
        assertThat(impact.workloadMoves().stream()
                        .collect(Collectors.toMap(
                                move -> way(
                                        move.workload(),
                                        move.from().name(),
                                        drains ? "" : move.to().name()),
                                Impact.WorkloadMove::count,
                                Integer::sum)))
                .isEqualTo(moves(were, places(world), !drains));
        assertThat(impact.unplaced().stream().map(row -> row.workload() + " " + row.ready() + " " + row.code()))
                .containsExactlyInAnyOrderElementsOf(world.database.all(Workload.class).stream()
                        .filter(workload -> workload.status().code() != null)
                        .map(workload -> workload.metadata().name() + " "
                                + workload.status().ready() + " "
                                + workload.status().code())
                        .toList());
        assertThat(impact.applications().stream().filter(row -> !row.recovers()).map(Impact.Stoppage::phase))
                .containsExactlyElementsOf(world.database.all(Application.class).stream()
                        .map(application -> application.status().phase())
                        .filter(phase -> phase != PartPhase.ACTIVE)
                        .toList());
        assertThat(impact.failoverHeld()).isEqualTo(world.situation().outages().held());
        assertThat(impact.cost().before()).isCloseTo(costBefore, within(1e-6));
        if (!drains) assertThat(impact.cost().after()).isCloseTo(cost(world), within(1e-6));

        Statistics.label("outcome")
                .collect(impact.survivable(), impact.totals().moved() > 0)
                .coverage(seen -> {
                    seen.check(true, true).count(count -> count >= 2);
                    seen.check(false, true).count(count -> count >= 2);
                });
    }

    private static World fleet(Random random) {
        var world = new World();
        int regions = 2 + random.nextInt(3);
        for (int i = 0, clusters = 4 + random.nextInt(5); i < clusters; i++)
            world.cluster(
                    "c" + i,
                    "region: r%d, price: 0.%d, capacity: {cpu: %d}"
                            .formatted(i % regions, 10 + random.nextInt(80), 3 + random.nextInt(6)));
        for (int i = 0, workloads = 2 + random.nextInt(5); i < workloads; i++) {
            String sort = SORTS.get(random.nextInt(SORTS.size()));
            // One that does not fit is refused, and the fleet is then simply full.
            world.ask(
                    World.put(
                            "w" + i,
                            "replicas: %d, %s".formatted(sort.startsWith("per") ? 1 : 1 + random.nextInt(4), sort)),
                    Terms.of("test"));
        }
        world.ask(
                Apps.put(Apps.components(Apps.part("db", random.nextBoolean() ? "failover: {mode: never}" : ""), "web")
                        + Apps.order(List.of("none", "dependents", "all").get(random.nextInt(3)), "db, web")),
                Terms.of("test"));
        return world.advanceSeconds(5);
    }

    private static List<Instance> serving(World world) {
        return world.database.all(Instance.class).stream()
                .filter(instance -> instance.status().ready())
                .toList();
    }

    /** The cluster of each replica, by workload and index. */
    private static Map<String, String> places(World world) {
        return serving(world).stream()
                .collect(Collectors.toMap(
                        instance -> instance.spec().workload() + " "
                                + instance.spec().index(),
                        instance -> instance.spec().cluster()));
    }

    private static Map<String, Integer> moves(Map<String, String> were, Map<String, String> are, boolean withTargets) {
        var moves = new TreeMap<String, Integer>();
        are.forEach((replica, to) -> {
            String from = were.getOrDefault(replica, to);
            if (!from.equals(to))
                moves.merge(
                        way(replica.substring(0, replica.indexOf(' ')), from, withTargets ? to : ""), 1, Integer::sum);
        });
        return moves;
    }

    private static String way(String workload, String from, String to) {
        return workload + " " + from + ">" + to;
    }

    private static double cost(World world) {
        return serving(world).stream()
                .mapToDouble(instance -> instance.spec().resources().get(Resources.CPU)
                        / 1000.0
                        * world.storedCluster(instance.spec().cluster()).spec().price())
                .sum();
    }
}
