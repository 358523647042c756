package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.model.Event;
import dev.muster.model.EventType;
import dev.muster.model.Instance;
import dev.muster.model.Kind;
import dev.muster.model.PartPhase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random trees, judged at every commit by an order that is worked out again here, and shares nothing with the monitors. */
class RandomApplicationTest {
    private static final List<String> CLUSTERS = List.of("a", "b", "c");

    /** A member, with the aliases of the components at or below it. */
    private record Member(String alias, String yaml, boolean group, List<String> leaves) {}

    private Map<String, Set<String>> waitsFor;
    private Map<String, Set<String>> outlives;
    private Random random;
    private int made;

    @Property(tries = 120, seed = "20300702")
    void noPartStartsBeforeItsDependenciesOrOutlivesThem(@ForAll long seed) {
        random = new Random(seed);
        waitsFor = new HashMap<>();
        outlives = new HashMap<>();
        var world = World.withClusters("a", "b", "c");
        CLUSTERS.forEach(name -> world.remote(name).startDelay = Duration.ofSeconds(random.nextInt(4)));
        var shop = new Apps(world);
        String spec = scope(0, new ArrayList<>());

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
        checkStarts(world.database.events, spec);

        int before = shop.now();
        world.accepted(new Command.Delete(Kind.APPLICATION, Apps.SHOP, false));
        List<String> stops = shop.story(before, EventType.INSTANCE_STOPPING, EventType.INSTANCE_STOPPED);
        outlives.forEach((early, later) -> later.forEach(each -> assertThat(stops.indexOf(early))
                .as("%s after %s in %s", early, each, spec)
                .isGreaterThan(stops.lastIndexOf(each))));
        assertThat(world.database.all(Instance.class)).isEmpty();
    }

    /** When an instance is let start, each component just before it has one that is ready. */
    private void checkStarts(List<Event> events, String spec) {
        var ready = new HashMap<String, Set<String>>();
        for (Event event : events) {
            if (event.kind() != Kind.INSTANCE) continue;
            String alias = event.data().workload().substring("shop.".length());
            Set<String> own = ready.computeIfAbsent(alias, none -> new HashSet<>());
            if (event.data().ready()) own.add(event.uid());
            else own.remove(event.uid());
            if (event.type() == EventType.INSTANCE_SCHEDULED)
                assertThat(waitsFor.getOrDefault(alias, Set.of()))
                        .as("%s at %d in %s", alias, event.revision(), spec)
                        .allMatch(earlier ->
                                !ready.getOrDefault(earlier, Set.of()).isEmpty());
        }
    }

    private String scope(int depth, List<String> leaves) {
        var members = new ArrayList<Member>();
        for (int count = 1 + random.nextInt(3); count > 0; count--) {
            String alias = "p" + made++;
            var inner = new ArrayList<String>();
            members.add(
                    depth < 3 && made % 16 < 10 && random.nextInt(3) == 0
                            ? new Member(alias, "{alias: " + alias + ", " + scope(depth + 1, inner) + "}", true, inner)
                            : new Member(
                                    alias,
                                    Apps.part(alias, "resources: {cpu: 10m}, min: " + (1 + random.nextInt(2))),
                                    false,
                                    List.of(alias)));
            leaves.addAll(members.get(members.size() - 1).leaves());
        }
        String text = "components: [%s], groups: [%s]".formatted(join(members, false), join(members, true));
        Collections.shuffle(members, random);
        var chains = new ArrayList<String>();
        for (int count = random.nextInt(3); count > 0; count--) {
            List<Member> chain =
                    members.stream().filter(member -> random.nextInt(4) > 0).toList();
            for (int i = 1; i < chain.size(); i++) {
                List<String> earlier = chain.get(i - 1).leaves();
                List<String> later = chain.get(i).leaves();
                later.forEach(leaf ->
                        waitsFor.computeIfAbsent(leaf, none -> new HashSet<>()).addAll(earlier));
                earlier.forEach(leaf ->
                        outlives.computeIfAbsent(leaf, none -> new HashSet<>()).addAll(later));
            }
            if (!chain.isEmpty()) chains.add(chain.stream().map(Member::alias).collect(Collectors.joining(", ")));
        }
        return text
                + Apps.order(
                        List.of("none", "dependents", "all").get(random.nextInt(3)), chains.toArray(String[]::new));
    }

    private static String join(List<Member> members, boolean groups) {
        return members.stream()
                .filter(member -> member.group() == groups)
                .map(Member::yaml)
                .collect(Collectors.joining(", "));
    }
}
