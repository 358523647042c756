package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Parallel;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Table;
import dev.muster.cli.view.Figures;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "top",
        header = "Show the CPU and memory that instances use now.",
        customSynopsis = "muster top (WORKLOAD | KIND NAME | KIND/NAME) [OPTIONS]",
        description =
                "Of a workload, a cluster or one instance. Each figure stands beside what the instance has reserved.",
        footer = {"  muster top web", "  muster top cluster/ams-1"})
final class TopCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    TopCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (words.isEmpty()) throw new WrongUsage("Name a workload, a cluster or an instance.");
        Target target = NamespaceOption.isBare(words) ? namespace.one(Kind.WORKLOAD, words) : namespace.one(words);
        if (!List.of(Kind.WORKLOAD, Kind.CLUSTER, Kind.INSTANCE).contains(target.kind()))
            throw new WrongUsage("Only workloads, clusters and instances have usage.");
        Api api = shell.connect(server);
        Document named = api.read(Request.get(target.path()));
        var instances = new ArrayList<Document>();
        if (target.kind() == Kind.INSTANCE) instances.add(named);
        else
            Query.instancesOf(target).forEach(api, instance -> {
                if (Query.belongsTo(target, instance) && !instance.flag("status.finished")) instances.add(instance);
            });
        var table = new Table("NAME", "CLUSTER", "CPU", "RESERVED", "MEMORY", "RESERVED", "NOTE");
        Parallel.each(
                instances,
                instance -> api.exchange(
                        Request.get(Target.of(Kind.INSTANCE, instance).path() + "/usage")),
                (instance, response) -> {
                    Document answer = response.document();
                    table.add(
                            instance.text("metadata.name"),
                            instance.text("spec.cluster"),
                            answer.text("cpu"),
                            instance.text("spec.resources.cpu"),
                            Figures.memory(answer),
                            instance.text("spec.resources.memory"),
                            answer.text("detail"));
                });
        if (table.size() == 0) shell.terminal().note(target + " has no instances that run.");
        else table.lines().forEach(shell.terminal()::print);
        return ExitCode.OK;
    }
}
