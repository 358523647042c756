package dev.muster.cli;

import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.cli.options.DryRunOption;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.NodeOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Sets a cordon or lifts it. The two differ in their verb and their help alone. */
abstract sealed class CordonCommand implements Callable<Integer> {
    @Command(
            name = "cordon",
            header = "Keep new instances off a cluster or a node.",
            customSynopsis = "muster cordon [cluster] NAME [OPTIONS]",
            description = "What runs there stays. To move it away as well, use `muster drain`.",
            footer = {"  muster cordon ams-1", "  muster cordon ams-1 --node node-2"})
    static final class Set extends CordonCommand {
        Set(Shell shell) {
            super(shell, "cordon");
        }
    }

    @Command(
            name = "uncordon",
            header = "Let a cluster or a node take new instances again.",
            customSynopsis = "muster uncordon [cluster] NAME [OPTIONS]",
            description =
                    "It also ends a drain, and calls off a deletion that is under way. What has moved away returns only under `failover.failback`.",
            footer = {"  muster uncordon ams-1", "  muster uncordon ams-1 --node node-2"})
    static final class Lift extends CordonCommand {
        Lift(Shell shell) {
            super(shell, "uncordon");
        }
    }

    private final Shell shell;
    private final String verb;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    NodeOption node = new NodeOption();

    @Mixin
    DryRunOption dryRun = new DryRunOption();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    private CordonCommand(Shell shell, String verb) {
        this.shell = shell;
        this.verb = verb;
    }

    @Override
    public Integer call() {
        Target cluster = namespace.one(Kind.CLUSTER, words);
        Request request = dryRun.appliedTo(
                Request.write("POST", cluster.path() + "/" + verb).withJson(node.body()));
        shell.report(
                shell.connect(server).send(request), output, node.subject(cluster) + " " + verb + "ed", dryRun.given());
        return ExitCode.OK;
    }
}
