package dev.muster.format;

import static dev.muster.format.Inputs.resource;

import dev.muster.model.Bytes;
import dev.muster.model.Capacity;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Cpu;
import dev.muster.model.Disruption;
import dev.muster.model.Endpoint;
import dev.muster.model.Expose;
import dev.muster.model.Failover;
import dev.muster.model.FakeSpec;
import dev.muster.model.GivenFile;
import dev.muster.model.Health;
import dev.muster.model.HostPort;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceSpec;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Location;
import dev.muster.model.Metadata;
import dev.muster.model.Mount;
import dev.muster.model.Namespace;
import dev.muster.model.Needs;
import dev.muster.model.Placement;
import dev.muster.model.Portion;
import dev.muster.model.Readiness;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Rollout;
import dev.muster.model.Room;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import dev.muster.model.Scheduler;
import dev.muster.model.SecretKey;
import dev.muster.model.Sighting;
import dev.muster.model.Taint;
import dev.muster.model.Version;
import dev.muster.model.Where;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Valid resources of every kind, full of the text that YAML and JSON give a meaning to. */
final class RandomResources {
    private static final List<String> LEVELS = List.of("region", "cluster", "label:Rack/id");
    private static final List<String> PIECES = List.of(
            " ",
            "  ",
            "\n",
            "\r",
            "\t",
            ":",
            ": ",
            "- ",
            "#",
            " #",
            "{",
            "}",
            "[",
            "]",
            ",",
            "\"",
            "'",
            "\\",
            "&a ",
            "*a",
            "!",
            "!!",
            "|",
            ">",
            "%",
            "?",
            "? ",
            "<<",
            "<<: ",
            "---",
            "\n---\n",
            "...",
            "~",
            "null",
            "NO",
            "true",
            "1.10",
            "0x1f",
            "1e999",
            "-1",
            "9999999999999999999999",
            "a",
            "é",
            "北",
            "🛰",
            "“",
            "”",
            "‘",
            "’",
            "\u00a0",
            "\u0085",
            "\u2028",
            "\ufeff",
            "\ufffd",
            "\u001b",
            "\u007f",
            "\\u0000",
            "\\ud800",
            "\\UFFFFFFFF",
            "\\x",
            "//",
            "/*",
            "%YAML 9.9\n",
            "items: ",
            "@");

    private final Random random;

    RandomResources(Random random) {
        this.random = random;
    }

    /** As a user may send it. */
    Resource wanted() {
        return switch (random.nextInt(6)) {
            case 0 -> scheduler();
            case 1 -> namespace();
            case 2, 3 -> cluster();
            default -> workload();
        };
    }

    private Cluster cluster() {
        var location = new Location(
                text(), maybe(text()), null, null, random.nextDouble(-90, 90), random.nextDouble(-180, 180));
        var fake = new FakeSpec(
                pick(List.of(FakeSpec.State.values())),
                1 + random.nextInt(1000),
                duration(),
                random.nextBoolean(),
                random.nextDouble(),
                Duration.ofSeconds(1));
        double price = Math.pow(10, random.nextDouble(-20, 12));
        var spec = new ClusterSpec(
                "fake",
                maybe(text()),
                maybe(text()),
                maybe(location),
                maybe(text()),
                texts(),
                null,
                maybe(price),
                counters(),
                maybe(fake),
                null,
                null,
                null,
                List.of("*"),
                List.of("shop"),
                Stream.of(Taint.Effect.values())
                        .filter(effect -> random.nextBoolean())
                        .map(effect -> new Taint("k", text(), effect))
                        .toList(),
                null,
                null,
                null,
                null,
                null,
                null);
        return new Cluster(metadata(), spec, ClusterStatus.NEW);
    }

    Workload workload() {
        var readiness = new Readiness(
                null, new Readiness.Tcp("80"), List.of(), duration().plusSeconds(1), Duration.ofSeconds(2));
        var run = new Run(
                null,
                new Run.Container("image", texts(), texts(), null),
                null,
                List.of(new Run.Variable("A", text()), new Run.Variable("B", "", new SecretKey("1.10", "NO"))),
                List.of(new Run.Port("p", maybe(80), pick(List.of(Expose.values())))),
                maybe(readiness),
                Run.Restart.ALWAYS,
                List.of(new GivenFile("conf/#1 ~", text(), null, maybe("0640"))),
                List.of(new Mount("no", "/data", maybe(new Bytes(1 + amount())))),
                new Run.Stop(duration(), maybe(duration())));
        var needs = new Needs(
                maybe(new Cpu(random.nextInt(5000))),
                maybe(new Bytes(amount())),
                maybe(2L),
                pick(List.of(Map.of(), Map.of("ssd", new Bytes(amount())))),
                pick(List.of(Map.of(), Map.of("gpu", 1L))),
                pick(List.of(List.of(), List.of("1.10", "NO"))));
        Failover.Mode mode = pick(List.of(Failover.Mode.values()));
        var failback = new Failover.Failback(duration().plusSeconds(1));
        var failover = new Failover(mode, maybe(duration()), mode == Failover.Mode.NEVER ? null : maybe(failback));
        return new Workload(
                metadata(),
                new WorkloadSpec(
                        maybe(random.nextInt(3)),
                        WorkloadSpec.Per.FLEET,
                        run,
                        needs,
                        placement(),
                        failover,
                        rollout(),
                        new Disruption(portion(1), portion(0)),
                        random.nextInt(-5, 5),
                        null,
                        false,
                        null),
                WorkloadStatus.NEW);
    }

    private Placement placement() {
        var near = new Placement.Near(
                random.nextDouble(-90, 90), random.nextDouble(-180, 180), maybe(random.nextDouble(5000)));
        var weights = new Placement.Weights(
                random.nextInt(2), random.nextInt(2), random.nextInt(2), pick(List.of(0.0, 0.25)));

        return new Placement(
                where(),
                LEVELS.stream()
                        .filter(level -> random.nextBoolean())
                        .map(level -> new Placement.Spread(level, maybe(3)))
                        .toList(),
                some(() -> new Placement.Tier(where(), maybe(random.nextInt(3)))),
                maybe(near),
                maybe(weights),
                random.nextBoolean(),
                some(() -> new Taint.Toleration("k", maybe(text()), maybe(pick(List.of(Taint.Effect.values()))))),
                some(() -> new Placement.Neighbour("db", pick(LEVELS))),
                some(() -> new Placement.Neighbour("standby", pick(LEVELS))),
                pick(List.of(Placement.WhenFull.values())));
    }

    private Where where() {
        if (random.nextBoolean()) return Where.ANYWHERE;
        return new Where(
                texts(),
                texts(),
                texts(),
                texts(),
                texts(),
                texts(),
                texts(),
                texts(),
                texts(),
                Map.of("k", "NO"),
                List.of());
    }

    private Rollout rollout() {
        return new Rollout(
                pick(List.of(Rollout.Order.values())),
                portion(1),
                portion(0),
                some(() -> random.nextBoolean()
                        ? new Rollout.Wave(where(), null, duration())
                        : new Rollout.Wave(null, portion(1), duration())),
                duration().plusSeconds(1),
                random.nextBoolean());
    }

    private Portion portion(int least) {
        return new Portion(random.nextInt(least, 101), random.nextBoolean());
    }

    private Scheduler scheduler() {
        var spec = new Scheduler.Spec(maybe(text()), maybe(HostPort.parse(pick(List.of("example.org:1", "[::1]:9")))));
        return new Scheduler(metadata(), spec, new Scheduler.Status(Scheduler.Phase.PENDING, "", 0));
    }

    private Namespace namespace() {
        Capacity most = Capacity.of(counters());
        var quota = new Namespace.Quota(
                maybe(random.nextInt(3)), most.cpu(), most.memory(), most.eips(), most.storage(), most.devices());
        return new Namespace(metadata(), new Namespace.Spec(maybe(text()), quota), Namespace.Status.UNUSED);
    }

    Instance instance() {
        var spec = new InstanceSpec(
                "web",
                text(),
                random.nextInt(3),
                1,
                "c",
                "default",
                text(),
                maybe(text()),
                counters(),
                List.of(),
                null,
                null,
                null);
        var seen = new Sighting(
                "u",
                InstancePhase.RUNNING,
                random.nextBoolean(),
                List.of(new Endpoint(text(), "h", 80)),
                maybe(-9),
                1,
                0,
                text());
        return new Instance(
                metadata().created("u", time()),
                spec,
                InstanceStatus.held("", counters()).seenAs(seen));
    }

    Resource withHistory(Resource resource) {
        if (resource instanceof Scheduler scheduler)
            return scheduler.withStatus(new Scheduler.Status(pick(List.of(Scheduler.Phase.values())), text(), 7));
        if (resource instanceof Namespace namespace)
            return new Namespace(namespace.metadata(), namespace.spec(), new Namespace.Status(2, counters()));
        if (resource instanceof Workload workload) {
            var failure = new WorkloadStatus.Failure(time(), text(), 1, texts());
            return workload.withStatus(workload.status()
                    .withVersions(
                            new Version(2, workload.spec().run(), Needs.NOTHING, maybe(7L)),
                            List.of(workload.currentVersion()))
                    .withFailure(failure));
        }
        var room = new Room(
                counters(),
                counters(),
                List.of(new Room.Node(text(), random.nextBoolean(), counters(), counters())),
                List.of(RunKind.VM));
        var health = new Health(pick(List.of(Health.State.values())), text(), maybe(time()), random.nextBoolean());
        return ((Cluster) resource).withStatus(ClusterStatus.NEW.withRoom(room).withHealth(health));
    }

    private Metadata metadata() {
        return new Metadata(
                pick(List.of("a", "null", "1.10", "-")),
                "default",
                Map.of("k", pick(List.of("", "NO", "1:2"))),
                Map.of(text(), text()),
                "",
                0,
                0,
                null);
    }

    private Resources counters() {
        var counters = new HashMap<String, Long>();
        for (String name : List.of("cpu", "eips", "flavor/1", "device/gpu"))
            if (random.nextBoolean()) counters.put(name, random.nextLong(3000));
        for (String name : List.of("memory", "storage/ssd")) if (random.nextBoolean()) counters.put(name, amount());
        return Resources.of(counters);
    }

    private long amount() {
        return random.nextLong(1000) * (long) Math.pow(random.nextBoolean() ? 1000 : 1024, random.nextInt(6));
    }

    private Duration duration() {
        return Duration.ofMillis(random.nextLong(100_000_000));
    }

    private Instant time() {
        return Instant.ofEpochSecond(random.nextLong(4_000_000_000L), pick(List.of(0, 5_000_000, 123_456_789)));
    }

    private List<String> texts() {
        return some(this::text);
    }

    private <T> List<T> some(Supplier<T> item) {
        return Stream.generate(item).limit(random.nextInt(3)).toList();
    }

    String text() {
        return Stream.generate(() -> pick(PIECES)).limit(random.nextInt(4)).collect(Collectors.joining());
    }

    private <T> T maybe(T value) {
        return random.nextBoolean() ? value : null;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
