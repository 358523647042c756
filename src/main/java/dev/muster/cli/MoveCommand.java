package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.options.WriteOptions;
import dev.muster.cli.waiting.MoveFollower;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "move",
        header = "Move one instance to another cluster.",
        customSynopsis = "muster move [instance] NAME [OPTIONS]",
        description =
                "It is refused if there is no place. The replacement has a new name, and starts first unless its workload forbids that.",
        footer = {
            "  muster move web-0-3fa2c1 --wait",
            "  muster move web-0-3fa2c1 --to ams-1",
            "  muster move web-0-3fa2c1 --cancel"
        })
final class MoveCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(
            names = "--to",
            paramLabel = "CLUSTER",
            order = 1,
            description = "Where to. Default: the best other cluster.")
    @Nullable
    String to;

    @Option(
            names = "--to-namespace",
            paramLabel = "NAME",
            order = 2,
            description = "That cluster's namespace. Default: the instance's.")
    @Nullable
    String toNamespace;

    @Option(names = "--cancel", order = 3, description = "Call off a move that has not finished.")
    boolean cancel;

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    WriteOptions write = new WriteOptions();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    MoveCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        write.check();
        if (cancel && (to != null || write.waits())) throw new WrongUsage("--cancel cannot go with --to or --wait.");
        if (toNamespace != null && to == null)
            throw new WrongUsage("--to-namespace goes with --to, which is not given.");
        Target instance = namespace.one(Kind.INSTANCE, words);
        Document body = cancel ? Document.EMPTY.with("cancel", Document.of(true)) : Document.EMPTY;
        String where = "another cluster";
        if (to != null) {
            var cluster = new Target(Kind.CLUSTER, Objects.requireNonNullElse(toNamespace, instance.namespace()), to);
            body = body.with("to", Document.of(cluster.name())).with("toNamespace", Document.of(cluster.namespace()));
            where = cluster.toString();
        }
        Api api = shell.connect(server);
        Response response = api.send(
                Request.write("POST", instance.path() + "/move").withJson(body).withFlag("dryRun", write.dryRun()));
        Document marked = response.document();
        boolean moving = marked.has("status.move");
        String state = moving
                ? (write.dryRun() ? " would move to " : " is moving to ") + where
                : (cancel ? " stays on " : " is already on ") + clusterOf(marked);
        shell.report(response, output, instance + state, write.dryRun());
        if (moving && write.waits()) {
            Document successor = new MoveFollower(api, shell.terminal()::progress, write.timeout(), marked).follow();
            shell.terminal()
                    .note(Target.of(Kind.INSTANCE, successor) + " has taken its place, on " + clusterOf(successor)
                            + ".");
        }
        return ExitCode.OK;
    }

    private static Target clusterOf(Document instance) {
        return new Target(Kind.CLUSTER, instance.text("spec.clusterNamespace"), instance.text("spec.cluster"));
    }
}
