package dev.muster.cli;

import dev.muster.cli.terminal.Terminal;
import java.io.InputStream;
import java.util.Map;

/** What one run of the program is given by whoever starts it. */
public record Shell(InputStream in, Terminal terminal, Map<String, String> environment) {
    public Shell {
        environment = Map.copyOf(environment);
    }
}
