package dev.muster.cli;

import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.completion.Completer;
import dev.muster.cli.options.ServerOptions;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Prints a short script, which calls this command again at each press of Tab. */
@Command(
        name = "completion",
        header = "Print the script that lets a shell complete commands, options and names.",
        customSynopsis = "muster completion (bash | zsh | fish)",
        footer = {
            "  source <(muster completion bash)     in ~/.bashrc",
            "  source <(muster completion zsh)      in ~/.zshrc, after compinit",
            "  muster completion fish | source      in ~/.config/fish/config.fish"
        })
final class CompletionCommand implements Callable<Integer> {
    private static final List<String> SHELLS = List.of("bash", "zsh", "fish");

    private final Shell shell;

    @Option(names = "--complete", hidden = true)
    boolean complete;

    /** A shell; or with {@code --complete}, the words up to the cursor. */
    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    CompletionCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() throws IOException {
        if (complete && !words.isEmpty()) candidates().forEach(shell.terminal()::print);
        else if (words.size() == 1 && SHELLS.contains(words.get(0)))
            shell.terminal().printLines("", script(words.get(0)));
        else throw new WrongUsage("Name one shell: bash, zsh or fish.");
        return ExitCode.OK;
    }

    private List<String> candidates() {
        List<String> before = Main.verbFirst(words.subList(0, words.size() - 1));
        CommandLine parser = Main.parser(shell, before.isEmpty() ? "" : before.get(0));
        return new Completer(parser.getCommandSpec(), this::names).complete(before, words.get(words.size() - 1));
    }

    /** None, if the server does not give them at once: a prompt is no place for an error. */
    private List<String> names(Kind kind, Map<String, String> options) {
        String[] locating = Stream.of("--server", "--token", "--data", "--ca")
                .filter(options::containsKey)
                .map(name -> name + "=" + options.get(name))
                .toArray(String[]::new);
        try {
            var query = new Query(kind, options.getOrDefault("--namespace", Key.DEFAULT_NAMESPACE), Map.of());
            return shell
                    .connect(CommandLine.populateCommand(new ServerOptions(), locating))
                    .readOnce(query.request().with("limit", 5000).within(Duration.ofSeconds(2)))
                    .list("items")
                    .stream()
                    .map(item -> item.text("metadata.name"))
                    .toList();
        } catch (Failure | WrongUsage unanswered) {
            return List.of();
        }
    }

    private static String script(String name) throws IOException {
        try (InputStream script =
                Objects.requireNonNull(Main.class.getResourceAsStream("/completion/muster." + name))) {
            return new String(script.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
