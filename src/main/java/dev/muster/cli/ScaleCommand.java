package dev.muster.cli;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.options.WriteOptions;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "scale",
        header = "Set how many replicas a workload has.",
        customSynopsis = "muster scale [workload] NAME (N | --replicas N) [OPTIONS]",
        description = "More than fits is refused with the reasons, unless the workload has `placement.whenFull: wait`.",
        footer = {"  muster scale web 10", "  muster scale workload/web --replicas 0 --wait"})
final class ScaleCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(names = "--replicas", paramLabel = "N", description = "How many.")
    @Nullable
    Integer replicas;

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    WriteOptions write = new WriteOptions();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    ScaleCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        write.check();
        List<String> name = words;
        Integer count = replicas;
        if (count == null && words.size() > 1 && words.get(words.size() - 1).matches("-?[0-9]{1,9}")) {
            count = Integer.valueOf(words.get(words.size() - 1));
            name = words.subList(0, words.size() - 1);
        }
        if (count == null || name.isEmpty())
            throw new WrongUsage("Give a workload and a number of replicas, as in `muster scale web 3`.");
        if (count < 0) throw new WrongUsage("The number of replicas must be 0 or more, was " + count + ".");
        Target workload = namespace.one(Kind.WORKLOAD, name);
        Request scale = Request.write("POST", workload.path() + "/scale")
                .withJson(Document.EMPTY.with("replicas", Document.of(count)));
        return new Change(shell, shell.connect(server), workload, write, output)
                .make(scale, "scaled to " + Spelling.count(count, "replica"));
    }
}
