package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.FollowOptions;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.NodeOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.waiting.DrainFollower;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "drain",
        header = "Move every instance off a cluster or a node.",
        customSynopsis = "muster drain [cluster] NAME [OPTIONS]",
        description =
                "It checks first that everything fits elsewhere, then cordons, and moves each workload within its disruption budget. It stays until nothing is left; Ctrl-C leaves the drain running.",
        footer = {
            "  muster drain ams-1",
            "  muster drain ams-1 --node node-2 --timeout 10m",
            "  muster drain ams-1 --cancel",
            "  muster uncordon ams-1"
        })
final class DrainCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    NodeOption node = new NodeOption();

    @Option(
            names = "--force",
            order = 2,
            description = "Begin even if not everything can leave. What cannot keeps running.")
    boolean force;

    @Option(names = "--cancel", order = 3, description = "Stop moving instances. The cordon stays.")
    boolean cancel;

    @Option(names = "--dry-run", order = 70, description = "Check that everything can leave, and change nothing.")
    boolean dryRun;

    @Mixin
    FollowOptions follow = new FollowOptions();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    DrainCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        follow.check();
        if (force && cancel) throw new WrongUsage("Give either --force or --cancel, but not both.");
        if (follow.timeout() != null && (cancel || dryRun))
            throw new WrongUsage("--timeout cannot go with --cancel or --dry-run, which leave nothing to wait for.");
        Target cluster = namespace.one(Kind.CLUSTER, words);
        Document body = node.body();
        if (force) body = body.with("force", Document.of(true));
        if (cancel) body = body.with("cancel", Document.of(true));
        Request request =
                Request.write("POST", cluster.path() + "/drain").withJson(body).withFlag("dryRun", dryRun);
        Api api = shell.connect(server);
        Response response = api.send(request);
        Document resource = response.document();
        shell.report(response, output, node.subject(cluster) + " " + state(resource), dryRun);
        if (cancel || dryRun) return ExitCode.OK;
        if (resource.number("status.drain.remaining") > 0) {
            String goesOn = "The drain goes on. Follow it with `muster drain " + node.arguments(cluster)
                    + (force ? " --force" : "") + "`, or stop it with `muster drain " + node.arguments(cluster)
                    + " --cancel`.";
            if (!follow.follows()) {
                shell.terminal().note(goesOn);
                return ExitCode.OK;
            }
            var follower = new DrainFollower(api, shell.terminal(), follow.timeout(), cluster, node.name());
            PartingNote.during(shell.terminal(), goesOn, () -> follower.follow(resource.text("metadata.uid"), goesOn));
            if (!output.form().isDocument()) shell.terminal().print(node.subject(cluster) + " is drained");
        }
        shell.terminal().note("It takes no instances until `muster uncordon " + node.arguments(cluster) + "`.");
        return ExitCode.OK;
    }

    private String state(Document cluster) {
        if (cancel) {
            boolean cordoned = cluster.list("status.cordons").stream()
                    .anyMatch(cordon -> cordon.text("node").equals(node.name()));
            return cordoned ? "is not being drained, and stays cordoned" : "has no drain of its own to cancel";
        }
        long remaining = cluster.number("status.drain.remaining");
        if (dryRun) return "would be drained of " + Spelling.count(remaining, "instance");
        return remaining == 0 ? "is drained" : "is being drained of " + Spelling.count(remaining, "instance");
    }
}
