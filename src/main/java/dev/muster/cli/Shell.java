package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Response;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Terminal;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.ExitCode;

/** What one run of the program is given by whoever starts it. */
public record Shell(InputStream in, Terminal terminal, Map<String, String> environment) {
    public Shell {
        environment = Map.copyOf(environment);
    }

    Api connect(ServerOptions options) {
        return new Api(options.locate(environment), terminal::note);
    }

    /** Reports what failed while the rest of a command went on, and gives the exit status. */
    int exit(List<Failure> failures) {
        failures.forEach(failure -> failure.lines("error: ").forEach(terminal::note));
        return failures.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** Prints the answer to a write, as the line or as its document, and then its warnings. */
    void report(Response response, OutputOption output, String line, boolean dryRun) {
        if (output.form().isDocument()) output.form().print(terminal, response.document());
        else terminal.print(line + (dryRun ? " (dry run)" : ""));
        warn(response);
    }

    void warn(Response response) {
        response.warnings().forEach(warning -> terminal.note("warning: " + warning));
    }
}
