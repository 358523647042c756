package dev.muster.example;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.muster.testing.Api;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class EverySiteIT {
    @Test
    void aServiceRollsOutInWavesWhileOneSiteLosesItsLinkAndThenItsPower(@TempDir Path data) {
        try (var stage = new Stage(data, "every-site")) {
            stage.open("shops.yaml", "shop-01", "shop-02", "shop-03");
            stage.apply(stage.text("till.yaml"));
            stage.awaitPhase("till", "Ready");
            assertThat(stage.instances("till"))
                    .extracting(instance -> instance.at("/spec/cluster").asText())
                    .hasSize(20)
                    .doesNotHaveDuplicates();
            Api offline = stage.dial("till", "shop-03");

            stage.cutOff("shop-03");
            long before = stage.api.events().size();
            stage.apply(stage.text("till.yaml").replace("3.10", "3.40"));
            eventually(() -> assertThat(List.of(
                            stage.status("till").get("ready").asInt(),
                            stage.status("till").get("updated").asInt()))
                    .containsExactly(19, 19));
            assertThat(waves(stage, before)).map(List::size).containsExactly(1, 8, 10);
            assertThat(waves(stage, before).get(0)).containsExactly("shop-01");
            assertThat(stage.dial("till", "shop-02").get("/prices.txt").body()).isEqualTo("coffee 3.40\n");
            assertThat(stage.status("till").get("reason").asText()).contains("shop-03", "The rollout skips it");

            // A new site gets its own instance, and the offline one keeps its own.
            stage.apply(
                    "{apiVersion: muster/v1, kind: Cluster, metadata: {name: shop-21, labels: {site: shop}}, spec: {provider: fake, capacity: {cpu: 2, memory: 4Gi}}}");
            eventually(
                    () -> assertThat(stage.status("till").get("ready").asInt()).isEqualTo(20));
            assertThat(stage.status("till").get("placed").asInt()).isEqualTo(21);
            assertThat(offline.get("/prices.txt").body()).isEqualTo("coffee 3.10\n");

            // The power fails and comes back, and there is still no link.
            stage.agent("shop-03").killAll();
            eventually(() -> assertThatThrownBy(() -> offline.get("/")).isInstanceOf(UncheckedIOException.class));
            stage.agent("shop-03").restart();
            eventually(() -> assertThat(offline.get("/prices.txt").body()).isEqualTo("coffee 3.10\n"));

            stage.reconnect("shop-03");
            stage.awaitPhase("till", "Ready");
            assertThat(stage.dial("till", "shop-03").get("/prices.txt").body()).isEqualTo("coffee 3.40\n");
            assertThat(stage.status("till").get("updated").asInt()).isEqualTo(21);
        }
    }

    /** The clusters that got a new instance after that revision, between one step of the rollout and the next. */
    private static List<List<String>> waves(Stage stage, long after) {
        var waves = new ArrayList<List<String>>(List.of(new ArrayList<>()));
        for (JsonNode event : stage.api.events()) {
            if (event.get("revision").asLong() <= after) continue;
            if (event.get("type").asText().equals("RolloutAdvanced")) waves.add(new ArrayList<>());
            if (event.get("type").asText().equals("InstanceHeld"))
                waves.get(waves.size() - 1).add(event.at("/data/cluster").asText());
        }
        return waves.stream().filter(wave -> !wave.isEmpty()).toList();
    }
}
