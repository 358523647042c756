package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Table;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "strays",
        header = "Show or remove what clusters run that Muster has no record of.",
        customSynopsis = "muster strays [CLUSTER [--remove]] [OPTIONS]",
        description =
                "After a restore from a backup, clusters still run what was started since. Muster lists those instances, and stops them only when told to.",
        footer = {"  muster strays", "  muster strays ams-1 --remove"})
final class StraysCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(names = "--remove", description = "Stop those of the named cluster.")
    boolean remove;

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    StraysCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (remove && words.isEmpty()) throw new WrongUsage("Name the cluster whose strays are to be removed.");
        Target named = words.isEmpty() ? null : namespace.one(Kind.CLUSTER, words);
        Api api = shell.connect(server);
        var table = new Table("CLUSTER", "NAMESPACE", "INSTANCE", "NODE", "STATE");
        Consumer<Document> add = cluster -> cluster.list("status.strays")
                .forEach(stray -> table.add(
                        new Key(cluster.text("metadata.namespace"), cluster.text("metadata.name")).toString(),
                        stray.text("namespace").isEmpty() ? "(another)" : stray.text("namespace"),
                        stray.text(stray.text("name").isEmpty() ? "uid" : "name"),
                        stray.text("node"),
                        stray.flag("removing") ? "Stopping" : "Running"));
        if (named == null) new Query(Kind.CLUSTER, namespace.given(), Map.of()).forEach(api, add);
        else
            add.accept(api.read(
                    remove ? Request.write("POST", named.path() + "/remove-strays") : Request.get(named.path())));
        if (table.size() == 0) shell.terminal().note("There are no strays.");
        else table.lines().forEach(shell.terminal()::print);
        return ExitCode.OK;
    }
}
