package dev.muster.example;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.Api;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class StoreIT {
    @Test
    void dataOutlastAnUpdateARebootAnOutageAndDeletion(@TempDir Path data) {
        try (var stage = new Stage(data, "store")) {
            stage.open("clusters.yaml", "north", "south");
            String first = stage.text("notes.yaml");
            String second = first.replace("value: \"1\"", "value: \"2\"");
            stage.apply(first);
            String home = stage.instances("notes").get(0).at("/spec/cluster").asText();
            assertThat(stage.dial("notes", home).put("/todo", "milk").status()).isEqualTo(200);

            stage.apply(second);
            stage.awaitPhase("notes", "Ready");
            Api notes = stage.dial("notes", home);
            assertThat(notes.get("/todo").headers().firstValue("Release")).hasValue("2");
            assertThat(notes.get("/todo").body()).isEqualTo("milk");

            stage.agent(home).killAll();
            stage.agent(home).restart();
            stage.agent(home).awaitLine("Started instance");
            eventually(() -> assertThat(notes.get("/todo").body()).isEqualTo("milk"));

            stage.cutOff(home);
            assertThat(stage.status("notes").get("code").asText()).isEqualTo("Pinned");
            notes.put("/offline", "eggs");
            stage.reconnect(home);
            assertThat(stage.dial("notes", home).get("/offline").body()).isEqualTo("eggs");

            delete(stage, "workloads/notes");
            stage.apply(second);
            assertThat(stage.dial("notes", home).get("/todo").body()).isEqualTo("milk");
            assertThat(stage.api.events())
                    .filteredOn(event -> event.at("/data/cluster").isTextual())
                    .isNotEmpty()
                    .allMatch(event -> event.at("/data/cluster").asText().equals(home));

            delete(stage, "workloads/notes");
            assertThat(databases(data)).hasSize(1);
            delete(
                    stage,
                    "volumes/"
                            + stage.api
                                    .list("volumes")
                                    .get(0)
                                    .at("/metadata/name")
                                    .asText());
            eventually(() -> assertThat(databases(data)).isEmpty());
        }
    }

    private static void delete(Stage stage, String path) {
        assertThat(stage.api.delete(Stage.HOME + path).status()).isIn(202, 204);
        eventually(() -> assertThat(stage.api.get(Stage.HOME + path).status()).isEqualTo(404));
    }

    private static List<Path> databases(Path data) {
        return Stream.of("north", "south")
                .flatMap(cluster -> {
                    try (Stream<Path> files = Files.walk(data.resolve(cluster))) {
                        return files.filter(file -> file.endsWith("notes.db")).toList().stream();
                    } catch (IOException unreadable) {
                        throw new UncheckedIOException(unreadable);
                    }
                })
                .toList();
    }
}
