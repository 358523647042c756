package dev.muster.example;

import static dev.muster.testing.Eventually.eventually;
import static dev.muster.testing.Eventually.eventuallyGet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class AutoscaledIT {
    private static final String BODY = "{\"metrics\": {\"queue\": 1}}";

    @Test
    void workersScaleThemselvesWithKeysThatOpenNothingElse(@TempDir Path data) throws IOException {
        try (var stage = new Stage(data, "autoscaled")) {
            stage.open("clusters.yaml", "shed");
            stage.apply(stage.text("workers.yaml")
                    .replace("print(\"Put files in\", inbox,", "print(os.environ[\"MUSTER_METRICS_KEY\"], inbox,"));
            stage.awaitPhase("workers", "Ready");
            try {
                String first =
                        stage.instances("workers").get(0).at("/metadata/name").asText();
                String[] printed = eventuallyGet(() -> {
                    String log = stage.api
                            .get(Stage.HOME + "instances/" + first + "/logs")
                            .body();
                    assertThat(log).contains("inbox\n");
                    return log.lines().findFirst().orElseThrow().split(" ", 2);
                });
                for (int i = 0; i < 15; i++) Files.createFile(Path.of(printed[1], "task-" + i));
                eventually(() ->
                        assertThat(stage.status("workers").get("ready").asInt()).isEqualTo(2));

                opensOnlyItsOwn(stage, first, printed[0]);
            } finally {
                stage.api.send("DELETE", Stage.HOME + "workloads/workers", null);
                eventually(() -> assertThat(stage.instances("workers")).isEmpty());
            }
        }
    }

    private static void opensOnlyItsOwn(Stage stage, String instance, String key) {
        String other = stage.instances("workers").stream()
                .map(found -> found.at("/metadata/name").asText())
                .filter(name -> !name.equals(instance))
                .findFirst()
                .orElseThrow();
        Api.Answer unknown = push(stage, "nobody", key);

        assertThat(push(stage, instance, key).status()).isEqualTo(204);
        assertThat(unknown.status()).isEqualTo(401);
        assertThat(List.of(push(stage, other, key), push(stage, instance, stage.server.token())))
                .allMatch(answer -> answer.body().equals(unknown.body()));
        assertThat(stage.api
                        .send("GET", Stage.HOME + "workloads", null, "Authorization", "Bearer " + key)
                        .status())
                .isEqualTo(401);
        assertThat(stage.api.events()
                        + stage.server.output()
                        + stage.api.get(Stage.HOME + "secrets").body()
                        + stage.instances("workers"))
                .doesNotContain(key);
    }

    private static Api.Answer push(Stage stage, String instance, String key) {
        return stage.api.send(
                "POST",
                "/metadata/v1/namespaces/default/instances/" + instance + "/metrics",
                BODY,
                "Authorization",
                "Bearer " + key);
    }
}
