package dev.muster.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.muster.format.SettingsReader;
import dev.muster.model.Outcome;
import dev.muster.model.Settings;
import dev.muster.server.LogOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be checked of deploy/ without a running systemd or a container engine. */
@Tag("backends")
class DeployIT {
    @Test
    void systemdTakesTheUnits(@TempDir Path folder) throws Exception {
        for (String name : List.of("muster.service", "muster-agent.service")) {
            String unit = Files.readString(Path.of("deploy/systemd", name));
            // It looks for the program, and this machine may have its Java elsewhere.
            Path copy = Files.writeString(
                    folder.resolve(name), unit.replace("/usr/bin/java", System.getProperty("java.home") + "/bin/java"));
            assertThat(Program.run("systemd-analyze", "verify", copy.toString()).ok())
                    .doesNotContain(name);
        }
        assertThat(Files.readAllLines(folder.resolve("muster-agent.service"))).contains("KillMode=process");
    }

    @Test
    void composeWantsAPassword() throws Exception {
        var compose = compose();
        compose.environment().remove("POSTGRES_PASSWORD");
        Program refused = Program.run("", compose);
        assertThat(refused.status()).isNotZero();
        assertThat(refused.output()).contains("POSTGRES_PASSWORD", "deploy/.env");
    }

    /** A misspelt variable would be ignored. */
    @Test
    void theVariablesOfTheContainerAreSettings() throws Exception {
        var compose = compose();
        compose.environment().put("POSTGRES_PASSWORD", "word");
        compose.environment().put("MUSTER_METADATA_URL", "https://localhost:8080");
        JsonNode service =
                new ObjectMapper().readTree(Program.run("", compose).ok()).at("/services/muster");
        assertThat(service.path("ports").findValuesAsText("host_ip")).containsOnly("127.0.0.1");

        var variables = new HashMap<String, String>();
        Pattern.compile("(MUSTER_\\w+)=(\\S+)")
                .matcher(Files.readString(Path.of("deploy/Dockerfile")))
                .results()
                .forEach(found -> variables.put(found.group(1), found.group(2)));
        service.path("environment")
                .properties()
                .forEach(entry -> variables.put(entry.getKey(), entry.getValue().asText()));
        Settings settings = ((Outcome.Ok<Settings>) SettingsReader.read(null, variables, List.of())).value();

        assertThat(settings.http().address()).hasToString("0.0.0.0:8080");
        assertThat(settings.grpc().address()).hasToString("0.0.0.0:50053");
        assertThat(settings.database().url()).isEqualTo("postgresql://muster:word@postgres:5432/muster");
        assertThat(settings.tls().names()).containsExactly("muster");
        assertThat(settings.metadata().url()).isEqualTo("https://localhost:8080");
        assertThat(LogOptions.of(variables).json()).isTrue();
    }

    private static ProcessBuilder compose() {
        return new ProcessBuilder(
                "docker-compose",
                "--env-file",
                "/dev/null",
                "--file",
                "deploy/compose.yaml",
                "config",
                "--format",
                "json");
    }
}
