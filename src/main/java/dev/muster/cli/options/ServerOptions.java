package dev.muster.cli.options;

import dev.muster.cli.client.Server;
import dev.muster.server.DataDirectory;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which server to call: options first, then the environment, then the local server's data directory. */
public final class ServerOptions {
    @Option(
            names = "--server",
            paramLabel = "URL",
            order = 90,
            description = "Default: MUSTER_SERVER, else the local server.")
    @Nullable
    String url;

    @Option(
            names = "--token",
            paramLabel = "TOKEN",
            order = 91,
            description = "Default: MUSTER_TOKEN, else the local server's.")
    @Nullable
    String token;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            order = 92,
            description = "The local server's data directory. Default: MUSTER_DATA, else ~/.muster.")
    @Nullable
    Path data;

    @Option(
            names = "--ca",
            paramLabel = "FILE|DIGEST",
            order = 93,
            description =
                    "The authority of a server with TLS. Default: MUSTER_CA, else the local server's and the system's.")
    @Nullable
    String ca;

    public Server locate(Map<String, String> environment) {
        return Server.locate(
                url != null ? url : variable(environment, "MUSTER_SERVER"),
                token != null ? token : variable(environment, "MUSTER_TOKEN"),
                ca != null ? ca : variable(environment, "MUSTER_CA"),
                data != null ? data : DataDirectory.standard(environment));
    }

    private static @Nullable String variable(Map<String, String> environment, String name) {
        String value = environment.get(name);
        return value == null || value.isBlank() ? null : value;
    }
}
