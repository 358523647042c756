package dev.muster.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is refused before the agent dials anything. */
class AgentCommandTest {
    @TempDir
    Path folder;

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --join 127.0.0.1:1 --cluster c                                   | The token is missing
            --join 127.0.0.1:1 --cluster c --token a --token-file b          | not both
            --join 127.0.0.1:1 --cluster c --token é                         | plain ASCII
            --join 127.0.0.1 --cluster c --token t                           | --join must be HOST:PORT
            --join http://127.0.0.1:1 --cluster c --token t                  | --join must be the server's gRPC address
            --join 127.0.0.1:1 --cluster ../c --token t                      | --cluster must be 1 to 128 letters
            --join 127.0.0.1:1 --cluster c --token t --name a/b              | --name must be 1 to 128 letters
            --join 127.0.0.1:1 --cluster c --token t --cpu many              | --cpu must be a number of cores
            --join 127.0.0.1:1 --cluster c --token t --memory lots           | --memory must be a size
            --join 127.0.0.1:1 --cluster c --token t --stop-grace 5          | --stop-grace must be a duration
            --join 127.0.0.1:1 --cluster c --token t --advertise edge-1:8080 | --advertise must be a host name
            --join 127.0.0.1:1 --cluster c --token t --container-engine lxc  | no program "lxc" was found
            """)
    void wrongUsageNamesTheOption(String arguments, String message) throws Exception {
        assertThat(run(arguments)).isEqualTo(2);
        assertThat(output.toString(StandardCharsets.UTF_8)).contains(message);
    }

    @Test
    void aMissingTokenFileIsNamed() throws Exception {
        assertThat(run("--join 127.0.0.1:1 --cluster c --token-file no-such.token"))
                .isEqualTo(1);
        assertThat(output.toString(StandardCharsets.UTF_8)).contains("no-such.token: there is no such file");
    }

    @Test
    void anUnusableDataDirectoryIsNamed() throws Exception {
        assertThat(run("--join 127.0.0.1:1 --cluster c --token t")).isEqualTo(1);
        assertThat(output.toString(StandardCharsets.UTF_8))
                .contains("Cannot use " + folder.resolve("file"), "Give another --data");
    }

    /** The data directory is a file, so that no agent can start. */
    private int run(String arguments) throws Exception {
        var all = new ArrayList<>(List.of(
                "agent", "--data", Files.createFile(folder.resolve("file")).toString()));
        all.addAll(List.of(arguments.split(" ")));
        var shell = new Shell(InputStream.nullInputStream(), new Terminal(output, output, false), Map.of());
        return Main.run(shell, all.toArray(String[]::new));
    }
}
