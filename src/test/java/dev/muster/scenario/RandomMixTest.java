package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Terms;
import dev.muster.model.Application;
import dev.muster.model.Instance;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.PartPhase;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Volume;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadPhase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Volumes, jobs, secrets, sites and an application, under outages, restarts and their users' changes of mind. */
class RandomMixTest {
    private static final List<String> CLUSTERS = List.of("a", "b", "c");
    private static final String SMALL = "resources: {cpu: 50m}";
    private static final String VOLUME = ", volumes: [{name: data, path: data}]";

    private final List<String> story = new ArrayList<>();
    private Random random;
    private World world;

    @Property(tries = 10, seed = "20300703", shrinking = ShrinkingMode.OFF)
    void nothingThrowsNoDataAreLeftBehindAndAllComesToRest(@ForAll long seed) {
        random = new Random(seed);
        story.clear();
        world = new World();
        try {
            begin();
            for (int step = 0; step < 40; step++) {
                act();
                int seconds = random.nextBoolean() ? random.nextInt(3) : random.nextInt(40);
                story.add(seconds + " s");
                world.advanceSeconds(seconds);
            }
            heal();
            checkRest();
            clearAway();
        } catch (AssertionError | RuntimeException failure) {
            throw new AssertionError("Seed " + seed + ", after:\n" + String.join("\n", story), failure);
        }
    }

    private void begin() {
        for (String name : CLUSTERS) {
            Remote remote = world.remote(name);
            remote.nodes = 2;
            remote.startDelay = Duration.ofSeconds(random.nextInt(4));
            remote.exit = assignment -> random.nextInt(8) == 0 ? Integer.valueOf(0) : null;
            world.cluster(name, "capacity: {cpu: 16}");
        }
        secret();
        definitions();
        application();
        world.always(this::checkVolumes);
    }

    private void act() {
        String cluster = pick(CLUSTERS);
        switch (random.nextInt(21)) {
            case 0 -> {
                story.add("restart");
                world.restartAfter(Duration.ofSeconds(2));
            }
            case 1, 2 -> {
                Remote.Link link = pick(List.of(Remote.Link.values()));
                story.add(cluster + " " + link);
                world.link(Remote.Link.UP, "a", "b", "c").link(link, cluster);
            }
            case 3 -> {
                Set<String> dead = world.remote(cluster).deadNodes;
                if (!dead.remove("node-1")) dead.add("node-1");
                story.add(cluster + " has lost " + dead);
            }
            case 4 ->
                ask(new Command.SetCordon(
                        World.key(cluster),
                        random.nextBoolean() ? null : "node-2",
                        pick(List.of(Command.SetCordon.Step.values())),
                        true));
            case 5, 6, 7 -> application();
            case 8 -> definitions();
            case 9 -> secret();
            case 10, 11 -> workload();
            case 12, 13 ->
                any(Instance.class)
                        .ifPresent(key -> ask(pick(List.of(
                                new Command.Delete(Kind.INSTANCE, key, false),
                                new Command.Release(key),
                                new Command.Move(key, null, false),
                                new Command.SetHalt(key, InstanceStatus.Halt.STOP),
                                new Command.SetHalt(key, InstanceStatus.Halt.RESTART),
                                new Command.SetHalt(key, null)))));
            case 14, 15 ->
                any(Workload.class)
                        .ifPresent(key -> ask(pick(List.of(
                                new Command.Delete(Kind.WORKLOAD, key, random.nextBoolean()),
                                        new Command.Scale(key, random.nextInt(4)),
                                new Command.UndoRollout(key, null),
                                        new Command.PauseRollout(key, random.nextBoolean())))));
            case 16 ->
                ask(
                        random.nextInt(3) > 0
                                ? new Command.RotateKey(Apps.SHOP)
                                : new Command.Delete(Kind.APPLICATION, Apps.SHOP, random.nextBoolean()));
            case 17 ->
                any(Volume.class).ifPresent(key -> ask(new Command.Delete(Kind.VOLUME, key, random.nextBoolean())));
            case 18 -> {
                // What ran there is ended by hand, as the warning asks.
                ask(new Command.Delete(Kind.CLUSTER, World.key(cluster), true));
                world.remote(cluster).running.clear();
                world.advanceSeconds(random.nextInt(10)).cluster(cluster, "capacity: {cpu: 16}");
            }
            default -> {
                double load = pick(List.of(1.0, 25.0, 200.0));
                story.add("load " + load);
                new Apps(world).load(Map.of("shop", load), 60);
            }
        }
    }

    private void secret() {
        put(Kind.SECRET, "password", "data: {value: v" + random.nextInt(3) + "}");
    }

    private void definitions() {
        put(
                Kind.COMPONENT,
                "shared",
                random.nextInt(5) == 0 ? "external: 'db.example.com:1'" : run(maybe(VOLUME)) + ", " + SMALL);
        put(Kind.COMPONENT, "extra", run("") + ", " + SMALL);
        put(
                Kind.GROUP,
                "named",
                random.nextBoolean()
                        ? "components: [shared]"
                        : "components: [shared, extra]" + Apps.order("dependents", "shared, extra"));
    }

    private void workload() {
        String name = pick(List.of("store", "cache", "site", "host", "batch"));
        String spec = switch (name) {
            case "store" -> run(random.nextInt(4) > 0 ? VOLUME : "");
            case "cache" -> run(VOLUME) + ", failover: {mode: " + pick(List.of("replace", "atMostOne")) + "}";
            case "site" -> run(maybe(VOLUME)) + ", per: cluster";
            case "host" -> run(maybe(VOLUME)) + ", per: node";
            default -> run(maybe(VOLUME) + ", restart: never") + ", job: {parallelism: 2}";
        };
        put(
                Kind.WORKLOAD,
                name,
                spec + ", " + SMALL + ", replicas: " + (1 + random.nextInt(3)) + maybe(", deleteVolumes: true"));
    }

    private void application() {
        var aliases = new ArrayList<>(List.of("p", "q", "r", "s", "t", "u", "named"));
        if (random.nextInt(3) == 0) Collections.shuffle(aliases, random);
        put(Kind.APPLICATION, "shop", scope(aliases, 0));
    }

    /** Aliases are taken from the list, so the same one is now a component, now a group, and now here, now there. */
    private String scope(List<String> aliases, int depth) {
        var members = new ArrayList<String>();
        var components = new ArrayList<String>();
        var groups = new ArrayList<String>();
        for (int count = 2 + random.nextInt(2); count > 0 && !aliases.isEmpty(); count--) {
            String alias = aliases.remove(0);
            members.add(alias);
            String bounds = "min: %d, max: %d".formatted(1 + random.nextInt(2), 2 + random.nextInt(2));
            if (alias.equals("named")) groups.add("{group: named, " + bounds + "}");
            else if (depth < 2 && !aliases.isEmpty() && random.nextInt(4) == 0)
                groups.add("{alias: %s, %s, %s}".formatted(alias, bounds, scope(aliases, depth + 1)));
            else components.add(component(alias, bounds));
        }
        Collections.shuffle(members, random);
        String all = String.join(", ", members);
        return "components: %s, groups: %s, dependencies: {terminationBehaviour: terminate-%s, startupOrders: [%s], scalingDependents: [%s]}"
                .formatted(
                        components,
                        groups,
                        pick(List.of("none", "dependents", "all")),
                        "{aliases: [" + all + "]}",
                        maybe("{aliases: [" + all + "]}"));
    }

    private String component(String alias, String bounds) {
        if (random.nextInt(8) == 0) return "{alias: " + alias + ", external: 'db.example.com:1'}";
        String more = alias.equals("r")
                ? run(", restart: onFailure")
                : run(random.nextInt(3) == 0 ? VOLUME : "")
                        + maybe(", autoscale: {requestsInFlight: 10, scaleDownAfter: 20s}");
        return Apps.part(
                alias,
                more + ", " + bounds + ", resources: {cpu: 10m}" + maybe(", deleteVolumes: true")
                        + maybe(", rollout: {autoRollback: true}"));
    }

    private String run(String more) {
        return "run: {process: {command: [v%d]}, ports: [{name: http}]%s%s}"
                .formatted(random.nextInt(2), maybe(", env: [{name: P, secret: {name: password, key: value}}]"), more);
    }

    /** Unless it is allowed to fail over, a replica never gets a second volume while it has one. */
    private void checkVolumes() {
        assertThat(world.database.all(Volume.class).stream()
                        .filter(volume -> volume.phase() == Volume.Phase.KEPT
                                && !List.of("cache", "site", "host")
                                        .contains(volume.spec().workload()))
                        .map(volume ->
                                volume.spec().workload() + " " + volume.spec().index()))
                .doesNotHaveDuplicates();
    }

    private void heal() {
        story.add("heal");
        for (String name : CLUSTERS) {
            world.link(Remote.Link.UP, name).remote(name).deadNodes.clear();
            ask(new Command.SetCordon(World.key(name), null, Command.SetCordon.Step.UNCORDON, false));
            ask(new Command.SetCordon(World.key(name), "node-2", Command.SetCordon.Step.UNCORDON, false));
        }
        for (int round = 0; round < 8; round++) {
            world.database
                    .all(Workload.class)
                    .forEach(workload -> world.ask(new Command.PauseRollout(workload.key(), false), Terms.of("test")));
            for (Instance instance : world.database.all(Instance.class)) {
                if (instance.status().halt() == InstanceStatus.Halt.STOP)
                    ask(new Command.SetHalt(instance.key(), null));
                if (instance.status().move() != null) ask(new Command.Move(instance.key(), null, true));
            }
            world.advanceSeconds(60);
        }
    }

    private void checkRest() {
        assertThat(world.database.all(Workload.class))
                .allSatisfy(workload -> assertThat(workload.phase())
                        .as("%s: %s", workload.key(), workload.status().reason())
                        .isIn(WorkloadPhase.READY, WorkloadPhase.SUCCEEDED));
        assertThat(world.database.all(Application.class))
                .allMatch(application -> application.phase() == PartPhase.ACTIVE
                        && !application.status().updating());
        int written = world.database.rowsWritten;
        assertThat(world.restartAfter(Duration.ofSeconds(2)).advanceSeconds(40).database.rowsWritten)
                .as("rows written at rest")
                .isEqualTo(written);
    }

    private void clearAway() {
        ask(new Command.Delete(Kind.APPLICATION, Apps.SHOP, false));
        world.database
                .all(Workload.class)
                .forEach(workload -> ask(new Command.Delete(Kind.WORKLOAD, workload.key(), false)));
        world.advanceSeconds(60);
        assertThat(world.database.all(Application.class)).isEmpty();
        assertThat(world.database.all(Instance.class)).isEmpty();
        assertThat(CLUSTERS).allMatch(name -> world.remote(name).running.isEmpty());
    }

    private void put(Kind kind, String name, String spec) {
        story.add(name + ": " + spec);
        story.add(world.ask(World.put(kind, name, spec), Terms.of("test")).fold(reply -> "taken", Problem::detail));
    }

    /** A refusal is as good an answer as any. */
    private void ask(Command command) {
        story.add(command.toString());
        world.ask(command, Terms.of("test"));
    }

    private Optional<Key> any(Class<? extends Resource> type) {
        List<Key> keys = world.database.all(type).stream().map(Resource::key).toList();
        return keys.isEmpty() ? Optional.empty() : Optional.of(pick(keys));
    }

    private String maybe(String text) {
        return random.nextBoolean() ? text : "";
    }

    private <T> T pick(List<T> options) {
        return options.get(random.nextInt(options.size()));
    }
}
