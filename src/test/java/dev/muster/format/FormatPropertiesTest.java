package dev.muster.format;

import static dev.muster.format.Inputs.CLUSTER;
import static dev.muster.format.Inputs.PROFILE;
import static dev.muster.format.Inputs.WORKLOAD;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.taken;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.muster.model.Bytes;
import dev.muster.model.Cluster;
import dev.muster.model.ClusterSpec;
import dev.muster.model.ClusterStatus;
import dev.muster.model.Cpu;
import dev.muster.model.Disruption;
import dev.muster.model.Endpoint;
import dev.muster.model.Failover;
import dev.muster.model.FakeSpec;
import dev.muster.model.Health;
import dev.muster.model.Instance;
import dev.muster.model.InstancePhase;
import dev.muster.model.InstanceSpec;
import dev.muster.model.InstanceStatus;
import dev.muster.model.Kind;
import dev.muster.model.Location;
import dev.muster.model.Manifest;
import dev.muster.model.Metadata;
import dev.muster.model.Needs;
import dev.muster.model.Outcome;
import dev.muster.model.Placement;
import dev.muster.model.Readiness;
import dev.muster.model.Resource;
import dev.muster.model.Resources;
import dev.muster.model.Rollout;
import dev.muster.model.Room;
import dev.muster.model.Run;
import dev.muster.model.RunKind;
import dev.muster.model.Sighting;
import dev.muster.model.Workload;
import dev.muster.model.WorkloadSpec;
import dev.muster.model.WorkloadStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FormatPropertiesTest {
    private static final int ROUNDS = Integer.getInteger("muster.rounds", 700);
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

    private final Random random = new Random(20_240_611);

    @Test
    void everyFormOfAResourceReadsBackEqual() {
        for (int round = 0; round < ROUNDS; round++) {
            Resource wanted = random.nextBoolean() ? cluster() : workload();
            String shown = Json.show(wanted);
            assertThat(resource(shown)).isEqualTo(wanted);
            assertThat(resource(Yaml.fromJson(shown))).as(Yaml.fromJson(shown)).isEqualTo(wanted);
            assertThat(taken(MergePatch.apply(wanted, "{}"))).isEqualTo(wanted);
            for (Resource stored : List.of(withHistory(wanted), instance())) {
                assertThat(Json.read(Json.store(stored), Resource.class)).isEqualTo(stored);
                assertThat(Json.read(Json.show(stored), Resource.class)).isEqualTo(stored);
            }
        }
    }

    @Test
    void damagedInputIsTakenOrRefusedWithAPlaceAndNeverThrows() {
        Resource workload = resource(WORKLOAD);
        List<String> seeds = List.of(
                CLUSTER,
                WORKLOAD,
                PROFILE,
                Json.show(workload),
                Yaml.fromJson(PROFILE),
                Yaml.fromJson(Json.show(SettingsReader.with())));
        for (int round = 0; round < 3 * ROUNDS; round++) {
            String text = damaged(pick(seeds));
            byte[] bytes = text.getBytes(UTF_8);
            if (bytes.length > 0 && random.nextInt(10) == 0)
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            var input = new Source("f", bytes);
            assertThatCode(() -> {
                        check(Documents.read(List.of(input)));
                        Documents.readOne(input, Kind.WORKLOAD, "default", "web");
                        MergePatch.apply(workload, text);
                        SettingsReader.read(
                                input,
                                Map.of("MUSTER_" + text(), text()),
                                List.of(pick(SettingKeys.all()) + "=" + text()));
                        Selectors.parse(text());
                    })
                    .as(text)
                    .doesNotThrowAnyException();
        }
    }

    private static void check(Outcome<Documents> outcome) {
        if (outcome instanceof Outcome.Refused<Documents> refused) {
            assertThat(refused.problem().errors())
                    .isNotEmpty()
                    .allMatch(each -> each.line() != null || each.message().contains("no documents"));
            return;
        }
        for (Manifest manifest : taken(outcome).manifests())
            assertThat(Json.read(Json.store(manifest.resource()), Resource.class))
                    .isEqualTo(manifest.resource());
    }

    private String damaged(String seed) {
        var text = new StringBuilder(seed);
        for (int edits = 1 + random.nextInt(3); edits > 0 && !text.isEmpty(); edits--) {
            int from = random.nextInt(text.length());
            switch (random.nextInt(8)) {
                case 0 -> text.setLength(from);
                case 1 ->
                    text.insert(
                            random.nextInt(text.length()), text.substring(from, Math.min(text.length(), from + 30)));
                case 2 -> text.delete(from, from + random.nextInt(12));
                default -> text.replace(from, from + random.nextInt(3), text());
            }
        }
        return text.toString();
    }

    private Cluster cluster() {
        var location = new Location(
                text(), maybe(text()), null, null, random.nextDouble(-90, 90), random.nextDouble(-180, 180));
        var fake = new FakeSpec(
                pick(List.of(FakeSpec.State.values())),
                1 + random.nextInt(1000),
                duration(),
                random.nextBoolean(),
                random.nextDouble());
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
                List.of());
        return new Cluster(metadata(), spec, ClusterStatus.NEW);
    }

    private Workload workload() {
        var readiness = new Readiness(
                null, new Readiness.Tcp("80"), List.of(), duration().plusSeconds(1), Duration.ofSeconds(2));
        var run = new Run(
                null,
                new Run.Container("image", texts(), texts()),
                null,
                List.of(new Run.Variable("A", text())),
                List.of(new Run.Port("p", maybe(80))),
                maybe(readiness),
                Run.Restart.ALWAYS);
        var needs = new Needs(
                maybe(new Cpu(random.nextInt(5000))), maybe(new Bytes(amount())), null, Map.of(), Map.of(), List.of());
        var failover = new Failover(pick(List.of(Failover.Mode.values())), maybe(duration()), null);
        return new Workload(
                metadata(),
                new WorkloadSpec(
                        maybe(random.nextInt(3)),
                        WorkloadSpec.Per.FLEET,
                        run,
                        needs,
                        Placement.ANYWHERE,
                        failover,
                        Rollout.STANDARD,
                        Disruption.STANDARD,
                        0),
                WorkloadStatus.NEW);
    }

    private Instance instance() {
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

    private Resource withHistory(Resource resource) {
        if (resource instanceof Workload workload) {
            var failure = new WorkloadStatus.Failure(time(), text(), 1, texts());
            return workload.withStatus(workload.status()
                    .withVersions(2, List.of(workload.currentVersion()))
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
        return Stream.generate(this::text).limit(random.nextInt(3)).toList();
    }

    private String text() {
        return Stream.generate(() -> pick(PIECES)).limit(random.nextInt(4)).collect(Collectors.joining());
    }

    private <T> T maybe(T value) {
        return random.nextBoolean() ? value : null;
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
