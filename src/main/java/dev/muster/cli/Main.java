package dev.muster.cli;

import dev.muster.cli.client.Failure;
import dev.muster.cli.client.HttpClients;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.terminal.LoggedLines;
import dev.muster.cli.terminal.Terminal;
import dev.muster.server.LogOptions;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Picks the command, runs it, and turns what goes wrong into a message and an exit status. */
@Command(
        name = "muster",
        header = "Muster runs many clusters as one pool.",
        customSynopsis = "muster COMMAND [OPTIONS]",
        commandListHeading = "%nCommands:%n",
        footer = {
            "  muster serve --demo              start a server with a small fleet",
            "  muster get all                   see what it runs",
            "  muster apply -f FOLDER           add clusters and workloads",
            "  muster COMMAND --help            more about one command",
            "",
            "Exit status: 0 done, 1 refused or failed, 2 wrong usage."
        })
public final class Main {
    /** Options that may also stand before the command. Each takes a value. */
    private static final Set<String> LEADING = Set.of("--server", "--token", "--data", "--ca", "-n", "--namespace");

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        // Else picocli loads JDBC and most of java.time, and looks for Groovy, at each start.
        System.setProperty("picocli.converters.excludes", "java[.]sql[.].*,java[.]time[.](?!Duration).*");
        System.setProperty("picocli.disable.closures", "true");
        var terminal = new Terminal(
                new FileOutputStream(FileDescriptor.out),
                standardError(arguments),
                Optional.ofNullable(System.console()).filter(Main::isTerminal).isPresent());
        int status = run(new Shell(System.in, terminal, System.getenv()), arguments);
        HttpClients.stopAll();
        System.exit(status);
    }

    /** The notes of a program that keeps running are part of its log. */
    private static OutputStream standardError(String[] arguments) {
        var plain = new FileOutputStream(FileDescriptor.err);
        try {
            boolean logs = verbFirst(List.of(arguments)).stream()
                    .limit(1)
                    .anyMatch(Set.of("serve", "agent", "simulator")::contains);
            return LogOptions.of(System.getenv()).json() && logs ? new LoggedLines() : plain;
        } catch (IllegalArgumentException wrong) {
            new Terminal(plain, plain, false).note("error: " + wrong.getMessage());
            System.exit(ExitCode.USAGE);
            throw wrong;
        }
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
    public static int run(Shell shell, String... given) {
        List<String> arguments = verbFirst(List.of(given));
        try {
            if (arguments.stream().anyMatch(argument -> argument.contains("\uFFFD"))) {
                // The JVM has already lost those characters, and storing their stand-ins would be worse.
                shell.terminal()
                        .note("error: An argument has characters that this locale cannot read. Set LC_ALL=C.UTF-8.");
                return ExitCode.USAGE;
            }
            return parser(shell, arguments.isEmpty() ? "" : arguments.get(0)).execute(arguments.toArray(String[]::new));
        } finally {
            shell.terminal().flush();
        }
    }

    /** In the order of the help. */
    private static Map<String, Supplier<Object>> commands(Shell shell) {
        var commands = new LinkedHashMap<String, Supplier<Object>>();
        commands.put("serve", () -> new ServeCommand(shell));
        commands.put("console", () -> new ConsoleCommand(shell));
        commands.put("init", () -> new InitCommand(shell));
        commands.put("apply", () -> new ApplyCommand(shell));
        commands.put("join", () -> new JoinCommand(shell));
        commands.put("kubeconfig", () -> new KubeconfigCommand(shell));
        commands.put("plan", () -> new PlanCommand(shell));
        commands.put("what-if", () -> new WhatIfCommand(shell));
        commands.put("get", () -> new GetCommand(shell));
        commands.put("describe", () -> new DescribeCommand(shell));
        commands.put("explain", () -> new ExplainCommand(shell));
        commands.put("logs", () -> new LogsCommand(shell));
        commands.put("endpoints", () -> new EndpointsCommand(shell));
        commands.put("watch", () -> new WatchCommand(shell));
        commands.put("wait", () -> new WaitCommand(shell));
        commands.put("scale", () -> new ScaleCommand(shell));
        commands.put("patch", () -> new PatchCommand(shell));
        commands.put("secret", () -> new SecretCommand(shell));
        commands.put("token", () -> TokenCommand.withActions(shell));
        commands.put("ca", () -> new CaCommand(shell));
        commands.put("rotate-key", () -> new RotateKeyCommand(shell));
        commands.put("delete", () -> new DeleteCommand(shell));
        commands.put("rollout", () -> RolloutCommand.withActions(shell));
        commands.put("cordon", () -> new CordonCommand.Set(shell));
        commands.put("uncordon", () -> new CordonCommand.Lift(shell));
        commands.put("drain", () -> new DrainCommand(shell));
        commands.put("move", () -> new MoveCommand(shell));
        commands.put("stop", () -> new HaltCommand.Stop(shell));
        commands.put("start", () -> new HaltCommand.Start(shell));
        commands.put("restart", () -> new HaltCommand.Restart(shell));
        commands.put("top", () -> new TopCommand(shell));
        commands.put("members", () -> new MembersCommand(shell));
        commands.put("strays", () -> new StraysCommand(shell));
        commands.put("release", () -> new ReleaseCommand(shell));
        commands.put("failover", () -> new FailoverCommand(shell));

        commands.put("backup", () -> new BackupCommand(shell));
        commands.put("restore", () -> new RestoreCommand(shell));
        commands.put("audit", () -> new AuditCommand(shell));
        commands.put("rotate-encryption-key", () -> new RotateEncryptionKeyCommand(shell));
        commands.put("agent", () -> new AgentCommand(shell));
        commands.put("fake", () -> new FakeCommand(shell));
        commands.put("simulator", () -> new SimulatorCommand(shell));
        commands.put("completion", () -> new CompletionCommand(shell));
        return commands;
    }

    /** Turns {@code -n shop get workloads} into {@code get -n shop workloads}, and {@code help get} into its option. */
    static List<String> verbFirst(List<String> arguments) {
        int verb = skipLeading(arguments, 0);
        if (verb >= arguments.size()) return List.of();
        var moved = new ArrayList<>(arguments);
        moved.add(0, moved.remove(verb));
        // The options belong to the action, so that must come before them too.
        int action = skipLeading(moved, 1);
        if (Set.of("rollout", "token").contains(moved.get(0)) && action < moved.size())
            moved.add(1, moved.remove(action));
        if (moved.get(0).equals("help")) {
            moved.remove(0);
            moved.add("--help");
        }
        return moved;
    }

    private static int skipLeading(List<String> arguments, int from) {
        int at = from;
        while (at < arguments.size() && LEADING.contains(arguments.get(at).split("=", 2)[0]))
            at += arguments.get(at).contains("=") ? 1 : 2;
        return at;
    }

    static String version() {
        return Objects.requireNonNullElse(Main.class.getPackage().getImplementationVersion(), "(unpackaged)");
    }

    static CommandLine parser(Shell shell, String verb) {
        var parser = new CommandLine(new Main());
        parser.getCommandSpec().version("muster " + version());
        // Reading every command's annotations would double the time that a short command takes.
        var commands = commands(shell);
        if (commands.containsKey(verb)) commands.keySet().retainAll(Set.of(verb));
        commands.forEach((name, command) -> parser.addSubcommand(name, command.get()));
        styleHelp(parser.getCommandSpec());

        Terminal terminal = shell.terminal();
        return parser.setOut(terminal.rawOut())
                .setErr(terminal.rawErr())
                .setExpandAtFiles(false)
                .setExecutionStrategy(parsed -> execute(terminal, parsed))
                .setParameterExceptionHandler((wrong, all) -> wrongUsage(terminal, wrong))
                .setExecutionExceptionHandler((failure, command, parsed) -> failed(terminal, command, failure));
    }

    private static void styleHelp(CommandSpec command) {
        if (command.findOption("--help") == null)
            command.addOption(OptionSpec.builder("-h", "--help")
                    .usageHelp(true)
                    .order(99)
                    .description("Show this help.")
                    .build());
        var help = command.usageMessage()
                .sortOptions(false)
                .longOptionsMaxWidth(24)
                .optionListHeading("%nOptions:%n");
        if (help.header().length > 0) help.synopsisHeading("%nUsage: ");
        if (help.description().length > 0) help.descriptionHeading("%n");
        if (help.footer().length > 0 && help.footerHeading().isEmpty()) help.footerHeading("%nExamples:%n");
        command.subcommands().values().forEach(subcommand -> styleHelp(subcommand.getCommandSpec()));
    }

    private static int execute(Terminal terminal, CommandLine.ParseResult parsed) {
        if (parsed.hasSubcommand() || parsed.isUsageHelpRequested() || parsed.isVersionHelpRequested())
            return new CommandLine.RunLast().execute(parsed);
        parsed.commandSpec().commandLine().usage(terminal.rawErr());
        return ExitCode.USAGE;
    }

    private static int wrongUsage(Terminal terminal, ParameterException wrong) {
        CommandLine command = wrong.getCommandLine();
        if (!(wrong instanceof UnmatchedArgumentException unmatched)
                || unmatched.getUnmatched().isEmpty())
            return wrongUsage(terminal, command, String.valueOf(wrong.getMessage()));
        String sort = unmatched.isUnknownOption()
                ? "an option"
                : !command.getSubcommands().isEmpty() ? "a command" : "expected here";
        String nearest = unmatched.getSuggestions().stream()
                .findFirst()
                .map(word -> " Did you mean " + word + "?")
                .orElse("");
        return wrongUsage(
                terminal, command, "\"" + unmatched.getUnmatched().get(0) + "\" is not " + sort + "." + nearest);
    }

    private static int wrongUsage(Terminal terminal, CommandLine command, String message) {
        terminal.note("error: " + message);
        terminal.note("Run `" + command.getCommandSpec().qualifiedName() + " --help` for its usage.");
        return ExitCode.USAGE;
    }

    private static int failed(Terminal terminal, CommandLine command, Exception cause) {
        if (cause instanceof WrongUsage) return wrongUsage(terminal, command, String.valueOf(cause.getMessage()));
        if (cause instanceof Failure failure) failure.lines("error: ").forEach(terminal::note);
        else terminal.note("error: " + Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
        return ExitCode.SOFTWARE;
    }
}
