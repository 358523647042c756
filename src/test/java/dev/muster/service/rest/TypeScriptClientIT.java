package dev.muster.service.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.model.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Type-checks and runs {@code src/test/typescript}, which uses the client that {@code -Pbackends} generates. */
@Tag("backends")
class TypeScriptClientIT {
    private static final Path TSC = Path.of("node_modules/typescript/bin/tsc");

    @RegisterExtension
    final SharedServer server = new SharedServer();

    @TempDir
    Path scratch;

    @Test
    void drivesEveryKind() throws Exception {
        assertThat(TSC).as("TypeScript's compiler, which `npm ci` installs").exists();
        run("node", TSC.toString(), "--project", "src/test/typescript");

        try (var witness = new Witness(server.process().url())) {
            run("node", "target/typescript/src/test/typescript/every-kind.js", witness.url(), server.namespace());

            for (Kind kind : Kind.values()) witness.sawAllOf(kind);
        }
    }

    private void run(String... command) throws IOException, InterruptedException {
        Path output = scratch.resolve("output");
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().put("MUSTER_TOKEN", server.process().token());
        Process process = builder.start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES) && process.exitValue() == 0)
                    .as("%s succeeds; it printed:%n%s", String.join(" ", command), Files.readString(output))
                    .isTrue();
        } finally {
            process.destroyForcibly();
        }
    }
}
