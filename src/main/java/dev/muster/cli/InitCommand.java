package dev.muster.cli;

import dev.muster.cli.client.Failure;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.files.Example;
import dev.muster.cli.terminal.Terminal;
import dev.muster.model.Spelling;
import dev.muster.server.Invocation;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        header = "Write the examples into a folder.",
        description = "It needs no server. Files that are there already are left as they are.",
        footer = {"  muster init", "  muster init ~/muster-examples"})
final class InitCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(arity = "0..1", paramLabel = "DIR", description = "Made if need be. Default: examples.")
    Path folder = Path.of("examples");

    InitCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        if (folder.toString().isEmpty()) throw new WrongUsage("DIR needs a folder, but was given an empty word.");
        Terminal terminal = shell.terminal();
        List<Example> examples = Example.all();
        int written = 0;
        for (Example example : examples) {
            if (write(example)) written++;
        }
        int kept = examples.size() - written;
        terminal.print("Wrote %s to %s.%s"
                .formatted(
                        Spelling.count(written, "file"), folder, kept == 0 ? "" : " Kept " + kept + " that existed."));
        terminal.print("");
        terminal.print("Start a server, and from another terminal, apply the first example:");
        for (String arguments : List.of(
                "serve --demo",
                "apply -f " + Invocation.quoted(folder.resolve("simulated").toString()) + " --wait",
                "get all")) terminal.print("  " + Invocation.command() + " " + arguments);
        terminal.print(folder.resolve("README.md") + " tells of the others.");
        return ExitCode.OK;
    }

    private boolean write(Example example) {
        try {
            return example.writeInto(folder);
        } catch (IOException failure) {
            String cause = failure.getMessage();
            if (failure instanceof AccessDeniedException) cause = "permission denied on " + cause;
            if (failure instanceof FileAlreadyExistsException) cause += " is not a folder";
            throw new Failure(
                    "Cannot write %s: %s.".formatted(folder.resolve(example.name()), cause),
                    "Mend that, or name another folder.");
        }
    }
}
