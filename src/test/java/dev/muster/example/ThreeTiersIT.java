package dev.muster.example;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class ThreeTiersIT {
    @Test
    void aRequestPassesAllThreeAndGivesTheSameDataAfterTheApisClusterIsKilled(@TempDir Path data) {
        try (var stage = new Stage(data, "three-tiers")) {
            stage.open("clusters.yaml", "one", "two", "three");
            stage.apply(stage.text("board.yaml"));
            eventually(() -> assertThat(stage.api
                            .get(Stage.HOME + "applications/board")
                            .ok()
                            .at("/status/phase")
                            .asText())
                    .isEqualTo("Active"));
            assertThat(stage.api.events())
                    .filteredOn(event -> List.of("InstanceScheduled", "ComponentActive")
                            .contains(event.get("type").asText()))
                    .extracting(event -> event.at("/data/workload").asText())
                    .containsExactly(
                            "board.store", "board.store", "board.api", "board.api", "board.front", "board.front");

            Api front = stage.dial("board.front", "three");
            assertThat(front.put("/notice", "Closed on Sunday").headers().firstValue("Via"))
                    .hasValue("front@three api@two");
            assertThat(stage.dial("board.store", "one").get("/notice").status())
                    .as("without the published token")
                    .isEqualTo(403);

            stage.agent("two").killAll();

            eventually(() ->
                    assertThat(front.get("/notice").headers().firstValue("Via")).hasValue("front@three api@three"));
            assertThat(front.get("/notice").body()).isEqualTo("Closed on Sunday");
        }
    }
}
