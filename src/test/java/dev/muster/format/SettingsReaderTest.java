package dev.muster.format;

import static dev.muster.format.Inputs.error;
import static dev.muster.format.Inputs.refusal;
import static dev.muster.format.Inputs.source;
import static dev.muster.format.Inputs.taken;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.model.Problem;
import dev.muster.model.Settings;
import dev.muster.testing.Loopback;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsReaderTest {
    @Test
    void eachLayerOverridesTheOneBefore() {
        Settings settings = taken(SettingsReader.read(
                source("collector: {interval: 1s, timeout: 1s, misses: 1}\ndelivery.retries: 2"),
                Map.of("MUSTER_COLLECTOR_TIMEOUT", "2s", "MUSTER_COLLECTOR_MISSES", "2"),
                List.of("collector.misses=8", "collector.misses=9")));
        assertThat(settings.collector())
                .isEqualTo(new Settings.Collector(null, null, Duration.ofSeconds(1), Duration.ofSeconds(2), 9));
        assertThat(settings.delivery()).isEqualTo(new Settings.Deliveries(2, Duration.ofMillis(200)));
    }

    @Test
    void variablesReachEveryKindOfKeyAndOthersAreIgnored() {
        Map<String, String> environment = Map.of(
                "MUSTER_FAILOVER_HOLD_ABOVE",
                "0.7",
                "MUSTER_GRPC_ANONYMOUSCOLLECTORS",
                "true",
                "MUSTER_PROVIDERS_MAP_EXTERNAL",
                "fake",
                "MUSTER_DATABASE_URL",
                "",
                "MUSTER_TOKEN",
                "t",
                "HTTP_ADDRESS",
                "x");
        assertThat(taken(SettingsReader.read(null, environment, List.of())))
                .isEqualTo(SettingsReader.with(
                        "failover.holdAbove=0.7", "grpc.anonymousCollectors=true", "providers.map.external=fake"))
                .isNotEqualTo(SettingsReader.with());
    }

    @Test
    void aValueMayHoldAnEqualsSignAndAnEmptyOneBringsBackTheDefault() {
        assertThat(SettingsReader.with("collector.token=a=b==").collector().token())
                .isEqualTo("a=b==");
        assertThat(SettingsReader.with("collector.misses=9", "collector.misses="))
                .isEqualTo(SettingsReader.with());
    }

    @ParameterizedTest
    @CsvSource({
        "colector.interval,collector.interval",
        "interval,collector.interval",
        "failover.holdabove,failover.holdAbove",
        "http,http.address",
        "providers.map,providers.map.NAME"
    })
    void anUnknownKeyNamesTheNearest(String key, String nearest) {
        assertThat(error(SettingsReader.read(null, Map.of(), List.of(key + "=1"))))
                .endsWith("did you mean " + nearest + "?");
        assertThat(error(SettingsReader.read(source(key + ": 1"), Map.of(), List.of())))
                .startsWith("1:1 " + key)
                .endsWith(nearest + "?");
    }

    @ParameterizedTest
    @CsvSource({
        "tls.lifetime,3s,87600h",
        "audit.keepFor,1s,876000h",
        "members.lease,1s,1m",
        "scheduler.timeout,1ms,30s",
        "limits.idleTimeout,1s,24h",
        "limits.anonymousTimeout,1s,24h"
    })
    void aDurationIsTakenUpToItsBoundsAndAnErrorNamesBoth(String key, String least, String most) {
        assertThat(SettingsReader.with(key + "=" + least)).isNotEqualTo(SettingsReader.with(key + "=" + most));
        for (String outside : List.of("0", most + "1ms"))
            assertThat(error(SettingsReader.read(null, Map.of(), List.of(key + "=" + outside))))
                    .endsWith(key + " must be from " + least + " to " + most);
    }

    @Test
    void eachErrorNamesItsLayer() {
        Problem problem = refusal(SettingsReader.read(
                source("collector:\n  misses: 0"),
                Map.of("MUSTER_FAILOVER_AFTER", "30"),
                List.of("http.address=http://a:1")));
        assertThat(problem.errors())
                .extracting(each -> each.file() + " " + each.path())
                .containsExactlyInAnyOrder(
                        "in.yaml collector.misses", "MUSTER_FAILOVER_AFTER failover.after", "--set http.address");
    }

    @Test
    void aKeyGivenNestedAndDottedIsAmbiguous() {
        assertThat(error(SettingsReader.read(source("events: {keep: 10}\nevents.keep: 20"), Map.of(), List.of())))
                .contains("is given twice");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "database: postgresql://u:hunter2@h/d",
                "database: {uri: 'postgresql://u:hunter2@h/d'}",
                "database: {url:postgresql://u:hunter2@h/d}",
                "database.url=postgresql://u:hunter2@h/d",
                "collector: {token: *hunter2}",
                "collector: {token: !hunter2 }",
                "collector: {token: [hunter2]}",
                "collector: {token: {hunter2}}",
                "collector: {token: \"hunter2}",
                "collector: {address: 'postgresql://u:hunter2@h/d'}",
                "{\"collector\": {\"token\": hunter2}}",
                "collector.token hunter2",
                "hunter2"
            })
    void noErrorRepeatsASecret(String text) {
        assertThat(refusal(SettingsReader.read(source(text), Map.of(), List.of()))
                        .toString())
                .doesNotContain("hunter2");
        assertThat(refusal(SettingsReader.read(null, Map.of(), List.of("x" + text)))
                        .toString())
                .doesNotContain("hunter2");
    }

    @Test
    void theExampleFileShowsEverySettingAtItsDefaultWithItsMeaning() throws IOException {
        String text = Files.readString(Path.of("conf/muster.yaml"));
        assertThat(taken(SettingsReader.read(source(text), Map.of(), List.of())))
                .isEqualTo(SettingsReader.with());
        List<String> lines = text.lines().toList();
        for (String key : SettingKeys.all()) {
            Node.Entry entry = new Node.Entry(Trees.one(source(text), new Findings()), Place.NOWHERE);
            for (String step : key.split("\\.", -1))
                entry = ((Node.Fields) entry.value()).entries().get(step);
            assertThat(entry).as(key).isNotNull();
            assertThat(lines.get(entry.place().line() - 2).strip())
                    .as("the line above " + key)
                    .startsWith("# ");
        }
    }

    @Test
    void theManualNamesEverySetting() throws IOException {
        assertThat(Files.readString(Path.of("docs/settings.md"))).contains(SettingKeys.all());
    }

    @Test
    void aCollectorOrSimulatorThatMayNotBeDialledIsRefused() {
        for (String key : List.of("collector.address", "providers.fake.simulator")) {
            String disguised = key + "=" + Loopback.inDisguise(50_000);

            assertThatThrownBy(() -> SettingsReader.with("dial.loopbackOnly=true", disguised))
                    .hasMessageContainingAll(key, "while dial.loopbackOnly is on");
            assertThat(SettingsReader.with(disguised).dial().loopbackOnly()).isFalse();
            assertThat(SettingsReader.with("dial.loopbackOnly=true", key + "=127.0.0.1:50000")
                            .dial()
                            .loopbackOnly())
                    .isTrue();
        }
    }
}
