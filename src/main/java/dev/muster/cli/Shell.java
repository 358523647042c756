package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Terminal;
import dev.muster.server.DataDirectory;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;

/** What one run of the program is given by whoever starts it. */
public record Shell(InputStream in, Terminal terminal, Map<String, String> environment) {
    public Shell {
        environment = Map.copyOf(environment);
    }

    Api connect(ServerOptions options) {
        return new Api(options.locate(environment), terminal::note);
    }

    /**
     * What {@code --data} names, or else that path below the usual directory. An empty word is most often a shell variable
     * that is not set, and would stand for the working directory.
     */
    Path dataDirectory(@Nullable Path given, String... below) {
        if (given == null) return DataDirectory.standard(environment).resolve(Path.of("", below));
        if (given.toString().isEmpty()) throw new WrongUsage("--data needs a directory, but was given an empty word.");
        return given;
    }

    /** Reports what failed while the rest of a command went on, and gives the exit status. */
    int exit(List<Failure> failures) {
        failures.forEach(failure -> failure.lines("error: ").forEach(terminal::note));
        return failures.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    /** Prints a result as its document, or as lines for people. */
    void show(OutputOption output, Document document, Supplier<List<String>> lines) {
        if (output.form().isDocument()) output.form().print(terminal, document);
        else lines.get().forEach(terminal::print);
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
