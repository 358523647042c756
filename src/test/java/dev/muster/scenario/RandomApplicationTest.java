package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.PartPhase;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random trees, judged at every commit by an order that is worked out again here, and shares nothing with the monitors. */
class RandomApplicationTest {
    private static final List<String> CLUSTERS = List.of("a", "b", "c");

    @Property(tries = 120, seed = "20300702")
    void noPartStartsBeforeItsDependenciesOrOutlivesThem(@ForAll long seed) {
        var random = new Random(seed);
        var world = World.withClusters("a", "b", "c");
        CLUSTERS.forEach(name -> world.remote(name).startDelay = Duration.ofSeconds(random.nextInt(4)));
        var shop = new Apps(world);
        var tree = new RandomTree(random, 3);
        String spec = tree.spec;

        shop.deploy(spec);
        for (int step = 0; step < 8; step++) {
            String cluster = CLUSTERS.get(random.nextInt(3));
            switch (random.nextInt(6)) {
                case 0, 1 -> world.restartAfter(Duration.ofSeconds(2));
                case 2 -> world.link(Remote.Link.UP, "a", "b", "c").link(Remote.Link.DOWN, cluster);
                case 3 -> shop.deploy(spec.replace("[one]", "[v" + step + "]"));
                case 4 ->
                    world.accepted(new Command.Delete(
                            Kind.INSTANCE,
                            world.database.all(Instance.class).get(0).key(),
                            false));
                default -> world.link(Remote.Link.UP, cluster);
            }
            world.advanceSeconds(random.nextInt(step < 2 ? 5 : 50));
        }
        world.link(Remote.Link.UP, "a", "b", "c").advanceSeconds(200);
        assertThat(shop.stored().status())
                .as(spec)
                .matches(status -> status.phase() == PartPhase.ACTIVE && !status.updating());
        checkStarts(world.database.events, tree);

        int before = shop.now();
        world.accepted(new Command.Delete(Kind.APPLICATION, Apps.SHOP, false));
        List<String> stops = shop.story(before, EventType.INSTANCE_STOPPING, EventType.INSTANCE_STOPPED);
        tree.outlives.forEach((early, later) -> later.forEach(each -> assertThat(stops.indexOf(early))
                .as("%s after %s in %s", early, each, spec)
                .isGreaterThan(stops.lastIndexOf(each))));
        assertThat(world.database.all(Instance.class)).isEmpty();
    }

    /** When an instance is let start, each component just before it has one that is ready. */
    private static void checkStarts(List<Event> events, RandomTree tree) {
        var ready = new HashMap<String, Set<String>>();
        for (Event event : events) {
            if (event.kind() != Kind.INSTANCE) continue;
            String alias = event.data().workload().substring("shop.".length());
            Set<String> own = ready.computeIfAbsent(alias, none -> new HashSet<>());
            if (event.data().ready()) own.add(event.uid());
            else own.remove(event.uid());
            if (event.type() == EventType.INSTANCE_SCHEDULED)
                assertThat(tree.waitsFor.getOrDefault(alias, Set.of()))
                        .as("%s at %d in %s", alias, event.revision(), tree.spec)
                        .allMatch(earlier ->
                                !ready.getOrDefault(earlier, Set.of()).isEmpty());
        }
    }
}
