package dev.muster.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.KindNames;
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
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "scale",
        header = "Set how many replicas a workload has, or workers a cluster.",
        customSynopsis = {
            "muster scale [workload] NAME (N | --replicas N) [OPTIONS]",
            "       muster scale cluster NAME N [OPTIONS]"
        },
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
        if (!NamespaceOption.isBare(name)
                && KindNames.find(name.get(0).split("/", 2)[0]).equals(Optional.of(Kind.CLUSTER)))
            return scaleWorkers(namespace.one(Kind.CLUSTER, name), count);
        Target workload = namespace.one(Kind.WORKLOAD, name);
        Request scale = Request.write("POST", workload.path() + "/scale")
                .withJson(Document.EMPTY.with("replicas", Document.of(count)));
        return new Change(shell, shell.connect(server), workload, write, output)
                .make(scale, "scaled to " + Spelling.count(count, "replica"));
    }

    private int scaleWorkers(Target cluster, int count) {
        Api api = shell.connect(server);
        if (!api.read(Request.get(cluster.path())).has("spec.provision"))
            throw new Failure(
                    "Muster did not build " + cluster + ", so it cannot change its nodes.",
                    "Only a cluster with spec.provision can be scaled.");
        byte[] patch = ("{\"spec\": {\"provision\": {\"workers\": " + count + "}}}").getBytes(UTF_8);
        return new Change(shell, api, cluster, write, output)
                .make(
                        Request.write("PATCH", cluster.path()).withBody("application/merge-patch+json", patch),
                        "scaled to " + Spelling.count(count, "worker"));
    }
}
