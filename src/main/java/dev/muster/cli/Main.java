package dev.muster.cli;

import dev.muster.cli.terminal.Terminal;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, runs it, and turns what goes wrong into a message and an exit status. */
@Command(
        name = "muster",
        description = "Runs many clusters as one pool.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "%nCommands:%n")
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        var terminal = new Terminal(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Optional.ofNullable(System.console()).filter(Main::isTerminal).isPresent());
        System.exit(run(new Shell(System.in, terminal, System.getenv()), arguments));
    }

    /** Before Java 22 there is a console only on a terminal; from then on it has to be asked. */
    private static boolean isTerminal(Console console) {
        try {
            return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
        } catch (ReflectiveOperationException before22) {
            return true;
        }
    }

    /** Gives the exit status: 0 done, 1 refused or failed, 2 wrong usage. */
    public static int run(Shell shell, String... arguments) {
        try {
            return parser(shell, arguments).execute(arguments);
        } finally {
            shell.terminal().flush();
        }
    }

    /** In the order of the help. */
    private static Map<String, Supplier<Object>> commands() {
        var commands = new LinkedHashMap<String, Supplier<Object>>();
        commands.put("help", CommandLine.HelpCommand::new);
        return commands;
    }

    private static CommandLine parser(Shell shell, String[] arguments) {
        var parser = new CommandLine(new Main());
        parser.getCommandSpec()
                .version("muster "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
        // Reading every command's annotations would double the time that a short command takes.
        var commands = commands();
        String verb = arguments.length == 0 ? "help" : arguments[0];
        if (commands.containsKey(verb) && !verb.equals("help"))
            commands.keySet().retainAll(Set.of(verb));
        commands.forEach((name, command) -> parser.addSubcommand(name, command.get()));
        Terminal terminal = shell.terminal();
        return parser.setOut(terminal.rawOut())
                .setErr(terminal.rawErr())
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((wrong, all) -> wrongUsage(terminal, wrong))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(terminal, failure));
    }

    private static int wrongUsage(Terminal terminal, ParameterException wrong) {
        terminal.note("error: " + wrong.getMessage());
        UnmatchedArgumentException.printSuggestions(wrong, terminal.rawErr());
        terminal.note("Run `" + wrong.getCommandLine().getCommandSpec().qualifiedName() + " --help` for its usage.");
        return ExitCode.USAGE;
    }

    private static int failed(Terminal terminal, Exception failure) {
        terminal.note("error: " + Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
        return ExitCode.SOFTWARE;
    }
}
