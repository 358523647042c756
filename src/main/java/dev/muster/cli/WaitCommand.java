package dev.muster.cli;

import dev.muster.cli.client.Scope;
import dev.muster.cli.client.Target;
import dev.muster.cli.options.DurationReader;
import dev.muster.cli.options.Selection;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.options.WriteOptions;
import dev.muster.cli.waiting.Goal;
import dev.muster.cli.waiting.Waiter;
import dev.muster.model.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "wait",
        header = "Wait until resources are ready, in a phase, or deleted.",
        customSynopsis = {
            "muster wait KIND (NAME... | FILTER... | --all) [OPTIONS]",
            "       muster wait KIND/NAME... [OPTIONS]"
        },
        description =
                "An application is ready when it is Active and no change is under way, and each part that changes gets a line. A job counts as ready when it has succeeded, and ends the wait when it has failed. Filters are matched anew while it waits, and must find at least one. At the timeout it says what holds each resource up, and exits with 1.",
        footer = {
            "  muster wait workload web",
            "  muster wait application shop",
            "  muster wait clusters --all --timeout 2m",
            "  muster wait cluster/ams-1 --for Unreachable",
            "  muster wait instances --workload web --for deleted"
        })
final class WaitCommand implements Callable<Integer> {
    private static final int MOST_NAMED = 20;

    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(
            names = "--for",
            paramLabel = "STATE",
            order = 1,
            description = "ready, deleted or a phase. Default: ready.")
    String state = "ready";

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            order = 2,
            converter = DurationReader.class,
            description = "How long to wait; 0s looks once. Default: 5m.")
    Duration timeout = WriteOptions.STANDARD_TIMEOUT;

    @Option(names = "--all", order = 3, description = "Wait for all of the kind in the namespace.")
    boolean all;

    @Mixin
    Selection selection = new Selection();

    @Mixin
    ServerOptions server = new ServerOptions();

    WaitCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        List<Scope> scopes = selection.deliberateScopes(words, all);
        Function<Kind, Goal> goals = kind -> Goal.parse(kind, state);
        // A state that a kind cannot have is refused before anything is asked.
        for (Scope scope : scopes) Goal.parse(scope.kind(), state);

        var waiter = new Waiter(shell.connect(server), goals, timeout, shell.terminal());
        List<Target> met = waiter.await(scopes);
        if (met.isEmpty()) scopes.forEach(scope -> shell.terminal().print("There are no " + scope + "."));
        else if (met.size() > MOST_NAMED) shell.terminal().print(waiter.outcome(met));
        else met.forEach(target -> shell.terminal().print(waiter.outcome(target)));
        return ExitCode.OK;
    }
}
