package dev.muster.cli;

import static dev.muster.testing.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.testing.MusterProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("backends")
class StratosIT {
    private static final Path LIBRARY = Path.of("src/test/resources/stratos/library");
    private static final String CLUSTER = """
            ---
            {apiVersion: muster/v1, kind: Cluster, metadata: {name: %s, labels: {%<s: x}}, spec: {provider: fake, capacity: {cpu: 4}}}
            """;

    @Test
    void foldersAreAppliedAsTheyAreAndBecomeActive(@TempDir Path data, @TempDir Path second) throws IOException {
        for (String file : List.of("application.json", "cartridges.json", "group.json", "policies.json")) {
            Files.writeString(
                    second.resolve(file),
                    Files.readString(LIBRARY.resolve(file))
                            .replace("\"library\"", "\"branch\"")
                            .replace("\"cellar\"", "\"attic\""));
        }
        try (var server = MusterProcess.serve(data, "providers.fake.enabled=true", "collector.interval=200ms")) {
            var cli = new Cli(Map.of("MUSTER_DATA", data.toString()));
            cli.feed(
                            Stream.of("hall", "annex", "cellar", "attic")
                                    .map(CLUSTER::formatted)
                                    .collect(Collectors.joining()),
                            "apply --wait -f -")
                    .ok();

            assertThat(cli.run("apply -f", LIBRARY.resolve("application.json").toString())
                            .failedWith(1))
                    .contains("autoscaling policy \"queue-length\"", "together with the application");

            Cli.Result applied = cli.run("apply -f", LIBRARY.toString(), "-f", second.toString());
            assertThat(applied.ok() + applied.err())
                    .contains(
                            "application/library created",
                            "application/branch created",
                            "artifactRepository is ignored")
                    .containsOnlyOnce("group/storage created")
                    .doesNotContain("overdue-42");
            eventually(() -> assertThat(cli.run("get applications").ok())
                    .containsPattern("library +Active")
                    .containsPattern("branch +Active"));
            // Each folder has a policy of its own under the one id.
            assertThat(cli.run("get instances").ok())
                    .containsPattern("library\\.loans.* cellar ")
                    .containsPattern("branch\\.loans.* attic ");
            assertThat(cli.run("get applications -o json").ok()).doesNotContain("overdue-42");
            assertThat(cli.run("apply -f", LIBRARY.toString()).ok())
                    .contains("application/library unchanged")
                    .doesNotContain("created");
        }
    }
}
