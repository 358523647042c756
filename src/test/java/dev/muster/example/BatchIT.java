package dev.muster.example;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class BatchIT {
    @Test
    void aJobFillsTheCheapClusterFirstAndRunsOnceThoughMusterCrashes(@TempDir Path data) {
        try (var stage = new Stage(data, "batch")) {
            stage.open("clusters.yaml", "basement", "rented");
            stage.apply(stage.text("primes.yaml"));
            stage.server.kill();
            stage.server.restart();
            stage.awaitPhase("primes", "Succeeded");
            stage.server.restart();
            stage.apply(stage.text("primes.yaml"));

            List<String> placed = stage.api.events().stream()
                    .filter(event -> event.get("type").asText().equals("InstanceScheduled"))
                    .map(event -> event.at("/data/cluster").asText())
                    .toList();
            assertThat(placed)
                    .hasSize(12)
                    .startsWith("basement", "basement", "basement", "basement", "rented", "rented");
            List<JsonNode> parts = stage.instances("primes");
            assertThat(parts)
                    .hasSize(12)
                    .allMatch(part -> part.at("/status/exitCode").asInt(-1) == 0);
            eventually(() -> assertThat(parts.stream()
                            .mapToInt(part -> Integer.parseInt(stage.api
                                    .get(Stage.HOME + "instances/"
                                            + part.at("/metadata/name").asText() + "/logs")
                                    .body()
                                    .strip()))
                            .sum())
                    .isEqualTo(92_938));
            assertThat(stage.api.list("clusters"))
                    .allMatch(cluster -> cluster.at("/status/allocated").isEmpty());
        }
    }
}
