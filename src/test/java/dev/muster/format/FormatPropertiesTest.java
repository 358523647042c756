package dev.muster.format;

import static dev.muster.format.Inputs.CLUSTER;
import static dev.muster.format.Inputs.PROFILE;
import static dev.muster.format.Inputs.WORKLOAD;
import static dev.muster.format.Inputs.resource;
import static dev.muster.format.Inputs.taken;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Resource;
import dev.muster.model.Workload;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FormatPropertiesTest {
    private static final int ROUNDS = Integer.getInteger("muster.rounds", 700);

    private final Random random = new Random(20_240_611);
    private final RandomResources any = new RandomResources(random);

    @Test
    void everyFormOfAResourceReadsBackEqual() {
        for (int round = 0; round < ROUNDS; round++) {
            Resource wanted = any.wanted();
            String shown = Json.show(wanted);
            assertThat(resource(shown)).isEqualTo(wanted);
            assertThat(resource(Yaml.fromJson(shown))).as(Yaml.fromJson(shown)).isEqualTo(wanted);
            assertThat(taken(MergePatch.apply(wanted, "{}"))).isEqualTo(wanted);
            for (Resource stored : List.of(any.withHistory(wanted), any.instance())) {
                assertThat(Json.read(Json.store(stored), Resource.class)).isEqualTo(stored);
                assertThat(Json.read(Json.show(stored), Resource.class)).isEqualTo(stored);
            }
        }
    }

    @Test
    void twoResourcesHaveDifferencesExactlyWhenAUserSetSomethingElse() {
        for (int round = 0; round < ROUNDS; round++) {
            Workload one = any.workload();
            var other = new Workload(one.metadata(), any.workload().spec(), one.status());
            assertThat(Differences.between(one, any.withHistory(one))).isEmpty();
            assertThat(Differences.between(one, other).isEmpty()).isEqualTo(one.equals(other));
        }
    }

    @Test
    void damagedInputIsTakenOrRefusedWithAPlaceAndNeverThrows() {
        Resource workload = resource(WORKLOAD);
        List<String> seeds = List.of(
                CLUSTER,
                WORKLOAD,
                PROFILE,
                Inputs.ALLOCATION,
                Inputs.SCHEDULER,
                Inputs.ORKA,
                Yaml.fromJson(Json.show(any.workload())),
                Json.show(workload),
                Yaml.fromJson(PROFILE),
                Yaml.fromJson(Json.show(SettingsReader.with())));
        for (int round = 0; round < 4 * ROUNDS; round++) {
            String text = damaged(any.pick(seeds));
            byte[] bytes = text.getBytes(UTF_8);
            if (bytes.length > 0 && random.nextInt(10) == 0)
                bytes[random.nextInt(bytes.length)] = (byte) random.nextInt(256);
            var input = new Source("f", bytes);
            assertThatCode(() -> {
                        check(Documents.read(List.of(input)));
                        Documents.readOne(input, Kind.WORKLOAD, "default", "web");
                        Documents.readOne(input, Kind.SCHEDULER, Key.NO_NAMESPACE, null);
                        Orka.readWorkload(input);
                        Orka.readInstanceRequest(input);
                        MergePatch.apply(workload, text);
                        SettingsReader.read(
                                input,
                                Map.of("MUSTER_" + any.text(), any.text()),
                                List.of(any.pick(SettingKeys.all()) + "=" + any.text()));
                        Selectors.parse(any.text());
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
                default -> text.replace(from, from + random.nextInt(3), any.text());
            }
        }
        return text.toString();
    }
}
