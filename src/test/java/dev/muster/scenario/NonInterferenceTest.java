package dev.muster.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.core.Command;
import dev.muster.core.Terms;
import dev.muster.model.Cluster;
import dev.muster.model.Instance;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Two namespaces do things at random. Each name of the second has {@link #PLANTED} in it. */
class NonInterferenceTest {
    private static final String PLANTED = "xyzzy";
    private static final int STEPS = 14;

    @Property(tries = 12, seed = "20310110", shrinking = ShrinkingMode.OFF)
    void aNamespaceIsToldTheSameWhateverAnotherHas(@ForAll long seed) {
        List<String> alone = story(seed, false);
        List<String> beside = story(seed, true);

        for (int i = 0; i < Math.min(alone.size(), beside.size()); i++)
            assertThat(beside.get(i)).isEqualTo(alone.get(i));
        assertThat(beside).hasSameSizeAs(alone).hasSizeGreaterThan(STEPS);
    }

    @Property(tries = 12, seed = "20310111", shrinking = ShrinkingMode.OFF)
    void theOwnerOfASharedClusterLearnsNoNameOfItsGuest(@ForAll long seed) {
        var world = new World();
        var random = new Random(seed);
        var owner = new Player(world, "shop", "", PLANTED, random);
        var guest = new Player(world, "guest-" + PLANTED, PLANTED, "", random);
        owner.sharesWith = "'*'";

        assertThat(together(world, owner, guest)).doesNotContain(PLANTED);
    }

    @Property(tries = 12, seed = "20310112", shrinking = ShrinkingMode.OFF)
    void aGuestLearnsNoNameOfAnotherGuest(@ForAll long seed) {
        var world = new World().cluster("platform/common", "sharedWith: ['*'], hostAccess: ['*']");
        var random = new Random(seed);

        assertThat(together(
                        world,
                        new Player(world, "shop", "", PLANTED, random),
                        new Player(world, PLANTED, PLANTED, "", random)))
                .contains("common")
                .doesNotContain(PLANTED);
    }

    private static String together(World world, Player watched, Player other) {
        watched.begin();
        other.begin();
        for (int step = 0; step < STEPS; step++) {
            other.act();
            watched.act();
            world.advanceSeconds(7);
            watched.tenant.look();
        }
        watched.tenant.wonder();
        return String.join("\n", watched.tenant.told);
    }

    /** Uids, the names made from them, and revisions come from counters of the whole installation. */
    private static List<String> story(long seed, boolean withNeighbour) {
        var world = new World();
        var shop = new Player(world, "shop", "", PLANTED, new Random(seed));
        var neighbour = new Player(world, PLANTED, PLANTED, "", new Random(~seed));
        shop.begin();
        if (withNeighbour) neighbour.begin();
        for (int step = 0; step < STEPS; step++) {
            if (withNeighbour) neighbour.act();
            shop.act();
            world.advanceSeconds(7);
            shop.tenant.look();
        }
        shop.tenant.wonder();
        return shop.tenant.told.stream()
                .map(text -> text.replaceAll("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "UID")
                        .replaceAll("(-\\d+)-[0-9a-f]{6}\\b", "$1-ID")
                        .replaceAll("([rR]evision\"|\"key\"):\\d+", "$1:N"))
                .toList();
    }

    private static final class Player {
        final Tenant tenant;
        String sharesWith = "";
        private final World world;
        private final String namespace;
        private final String prefix;
        private final String foreign;
        private final Random random;

        /** It knows the other's prefix, and tries to move instances to a cluster of that name. */
        Player(World world, String namespace, String prefix, String foreign, Random random) {
            this.world = world;
            this.namespace = namespace;
            this.prefix = prefix;
            this.foreign = foreign;
            this.random = random;
            tenant = new Tenant(world, namespace);
        }

        void begin() {
            put(cluster());
            put(workload());
        }

        void act() {
            Key cluster = World.key(name("site"));
            switch (random.nextInt(12)) {
                case 0, 1 -> put(cluster());
                case 2, 3, 4 -> put(workload());
                case 5 -> put(application());
                case 6 -> tenant.plan(random.nextBoolean() ? cluster() : workload());
                case 7 ->
                    tenant.ask(
                            new Command.SetCordon(cluster, null, Command.SetCordon.Step.DRAIN, random.nextBoolean()));
                case 8 -> tenant.ask(new Command.Delete(Kind.CLUSTER, cluster, random.nextBoolean()));
                case 9 -> world.link(random.nextBoolean() ? Remote.Link.DOWN : Remote.Link.UP, cluster.name());
                case 10 -> move(cluster);
                default -> tenant.ask(new Command.Scale(World.key(name("work")), random.nextInt(9)));
            }
        }

        private void move(Key own) {
            tenant.own(Instance.class).stream()
                    .min(Comparator.comparing(
                                    (Instance instance) -> instance.spec().workload())
                            .thenComparing(instance -> instance.spec().index()))
                    .ifPresent(instance -> {
                        tenant.ask(new Command.Move(
                                instance.key(),
                                new Key(foreign.isEmpty() ? "shop" : foreign, foreign + "site0"),
                                false));
                        // A refusal may repeat what was asked, and no more.
                        int last = tenant.told.size() - 1;
                        tenant.told.set(last, tenant.told.get(last).replace(PLANTED + "/" + PLANTED + "site0", "THAT"));
                        tenant.ask(new Command.Move(instance.key(), own, false));
                    });
        }

        private void put(Resource resource) {
            var put = new Command.Put(resource, false);
            if (resource instanceof Cluster cluster) {
                world.remote(cluster.metadata().name()).total = cluster.spec().capacity();
                if (beginsToShare(cluster)) world.ask(put, Terms.of(Principal.ADMINISTRATOR));
            }
            tenant.ask(put);
        }

        private boolean beginsToShare(Cluster wanted) {
            return !wanted.spec().sharedWith().isEmpty()
                    && tenant.own(Cluster.class).stream()
                            .noneMatch(own -> own.key().equals(wanted.key())
                                    && !own.spec().sharedWith().isEmpty());
        }

        private Resource cluster() {
            return World.document(
                    Kind.CLUSTER,
                    name("site"),
                    one("", prefix.isEmpty() ? "own: ''" : "rented: ''"),
                    "provider: fake, region: %s, capacity: {cpu: %d}, sharedWith: [%s], hostAccess: [%s]"
                            .formatted(
                                    one("eu", "us"),
                                    2 + random.nextInt(4),
                                    one(sharesWith, sharesWith, ""),
                                    one(sharesWith, "")));
        }

        private Resource workload() {
            String more = one("", "", ", failover: {mode: never}", ", per: cluster");
            return World.document(
                    Kind.WORKLOAD,
                    name("work"),
                    "",
                    "replicas: %d, resources: {cpu: 1}, run: {%s%s}, placement: {whenFull: %s%s}%s"
                            .formatted(
                                    1 + random.nextInt(4),
                                    one("process: {command: [serve]}", "container: {image: web}"),
                                    one("", "", ", volumes: [{name: data, path: data}]"),
                                    one("refuse", "wait"),
                                    one(
                                            "",
                                            "",
                                            ", where: {region: [eu]}",
                                            more.contains("per") ? "" : ", spread: [{by: region, max: 1}]"),
                                    more));
        }

        private Resource application() {
            return World.document(
                    Kind.APPLICATION,
                    namespace + "/" + prefix + "app",
                    "",
                    Apps.components(Apps.part(
                            "api", "placement: {tiers: [{where: {anyLabel: [%s]}}]}".formatted(one("own", "rented")))));
        }

        private String name(String stem) {
            return namespace + "/" + prefix + stem + random.nextInt(3);
        }

        private String one(String... choices) {
            return choices[random.nextInt(choices.length)];
        }
    }
}
