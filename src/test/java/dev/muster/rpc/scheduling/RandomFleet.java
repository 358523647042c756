package dev.muster.rpc.scheduling;

import dev.muster.core.placement.Demand;
import dev.muster.core.placement.Fence;
import dev.muster.core.placement.Inquiry;
import dev.muster.core.placement.Presence;
import dev.muster.core.placement.Seat;
import dev.muster.core.placement.Shape;
import dev.muster.core.placement.Site;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Cordon;
import dev.muster.model.Feature;
import dev.muster.model.Health;
import dev.muster.model.Key;
import dev.muster.model.KubernetesSpec;
import dev.muster.model.Location;
import dev.muster.model.Metadata;
import dev.muster.model.Placement;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Taint;
import dev.muster.model.Where;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sites and questions that use every field, from so few values that rules both match and miss. */
final class RandomFleet {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00.000000001Z");
    private static final String[] LEVELS = {"cluster", "zone", "region", "country", "operator", "provider", "label:tier"
    };

    private final Random random;
    private final int clusters;

    RandomFleet(long seed, int clusters) {
        this.random = new Random(seed);
        this.clusters = clusters;
    }

    String uid() {
        return "uid-" + random.nextInt(clusters);
    }

    Site site(String uid) {
        var metadata = new Metadata(
                "name-" + uid,
                one("default", "default", "other"),
                Map.of("tier", word()),
                Map.of("note", "x"),
                uid,
                1,
                1,
                START);
        var location = new Location(
                maybe(word()),
                maybe(word()),
                maybe(word()),
                maybe(word()),
                random.nextDouble(60),
                random.nextDouble(60));
        var capacity = Resources.of(Map.of(
                "cpu",
                1000L * random.nextInt(8),
                "memory",
                1L << 33,
                "flavor/a",
                (long) random.nextInt(3),
                "flavor/b",
                2L));
        var spec = new ClusterSpec(
                word(),
                "text",
                null,
                random.nextInt(5) == 0 ? null : location,
                maybe(word()),
                some(2, this::word),
                maybe(word()),
                maybe(random.nextDouble()),
                capacity,
                null,
                null,
                null,
                null,
                some(1, () -> one("*", "default", "other")),
                some(1, () -> one("*", "default", "other")),
                some(1, () -> new Taint(word(), word(), one(Taint.Effect.values()))),
                null,
                random.nextInt(4) == 0
                        ? new KubernetesSpec("muster", "deployer", null, KubernetesSpec.PublicService.NODE_PORT)
                        : null,
                null,
                null,
                null,
                null);
        List<Room.Node> nodes = IntStream.range(0, random.nextInt(3))
                .mapToObj(i -> new Room.Node(
                        "n" + i,
                        random.nextInt(4) > 0,
                        Resources.of(2000, 1L << 32),
                        Resources.NONE,
                        new Room.Gaps(rarely(() -> one(RunKind.values())), rarely(() -> one(Feature.values())))))
                .toList();
        ClusterStatus status = ClusterStatus.NEW
                .withHealth(new Health(Health.State.READY, "", maybe(time()), false))
                .withLifecycle(false, rarely(() -> new Cordon(maybe("n0"), false)));
        if (random.nextBoolean())
            status = status.withRoom(new Room(
                    capacity,
                    Resources.NONE,
                    nodes,
                    some(6, () -> one(RunKind.values())),
                    null,
                    some(6, () -> one(Feature.values()))));
        return Site.of(
                new Cluster(metadata, spec, status),
                Resources.of(random.nextInt(1000), 0),
                random.nextInt(3),
                node -> new Seat(Resources.NONE, node, some(1, () -> 80)));
    }

    Inquiry.Question question(boolean exhaustive) {
        var placement = new Placement(
                where(),
                some(1, () -> new Placement.Spread(one(LEVELS), maybe(2))),
                rarely(() -> new Placement.Tier(where(), maybe(3))),
                maybe(new Placement.Near(30, 30, maybe(3000.0))),
                maybe(new Placement.Weights(
                        random.nextInt(3), random.nextInt(3), random.nextInt(3), random.nextInt(3))),
                random.nextBoolean(),
                some(3, () -> new Taint.Toleration(word(), maybe(word()), maybe(one(Taint.Effect.values())))),
                List.of(),
                List.of(),
                Placement.WhenFull.WAIT);
        var shape = new Shape(
                "default",
                one(RunKind.values()),
                Resources.of(500L * (1 + random.nextInt(6)), 1L << 30),
                some(2, this::word).stream().distinct().toList(),
                rarely(() -> 80),
                placement,
                rarely(() -> new Fence(one(LEVELS), Set.of(word(), uid()), random.nextBoolean(), true)),
                rarely(() -> one(Feature.values())));
        var presence = new Presence(
                placement.tiers().stream().map(tier -> random.nextInt(3)).toList(),
                placement.spread().stream()
                        .map(level -> Map.of(word(), 2, uid(), 1))
                        .toList());
        return new Inquiry.Question(
                new Demand(
                        new Key("default", "web"),
                        shape,
                        1 + random.nextInt(6),
                        presence,
                        Set.copyOf(some(9, this::uid)),
                        Set.copyOf(some(2, this::uid)),
                        maybe(time())),
                exhaustive);
    }

    <T> List<T> some(int most, Supplier<T> item) {
        return Stream.generate(item).limit(random.nextInt(most + 1)).toList();
    }

    private Where where() {
        return new Where(
                rarely(() -> "name-" + uid()),
                rarely(this::word),
                rarely(this::word),
                rarely(this::word),
                rarely(this::word),
                rarely(this::word),
                rarely(this::word),
                rarely(this::word),
                rarely(this::word),
                random.nextInt(8) == 0 ? Map.of("tier", word()) : Map.of(),
                List.of());
    }

    private <T> List<T> rarely(Supplier<T> item) {
        return random.nextInt(12) == 0 ? List.of(item.get()) : List.of();
    }

    private Instant time() {
        return START.plusNanos(random.nextInt(3));
    }

    private String word() {
        return one("a", "b");
    }

    private <T> T maybe(T value) {
        return random.nextBoolean() ? value : null;
    }

    @SafeVarargs
    private <T> T one(T... values) {
        return values[random.nextInt(values.length)];
    }
}
