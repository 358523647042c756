package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.files.FakeFleet;
import dev.muster.cli.files.Upload;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.view.ApplyReport;
import dev.muster.cli.waiting.ApplyProgress;
import dev.muster.format.Source;
import dev.muster.format.Yaml;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "fake",
        header = "Register a fleet of simulated clusters.",
        description =
                "They have plausible places, sizes, prices and load. The same options give the same fleet, so a repeat changes nothing. The server must allow simulated clusters.",
        footer = {
            "  muster fake --clusters 200 --nodes 3",
            "  muster fake --clusters 20 --print > fleet.yaml",
            "  muster delete clusters -l muster/fake=fake"
        })
final class FakeCommand implements Callable<Integer> {
    private static final int AT_ONCE = 10_000;

    private final Shell shell;

    @Option(names = "--clusters", paramLabel = "N", description = "How many. Default: 10.")
    int clusters = 10;

    @Option(names = "--nodes", paramLabel = "M", description = "The nodes of each. Default: 3.")
    int nodes = 3;

    @Option(
            names = "--prefix",
            paramLabel = "WORD",
            description = "Starts their names, and is the value of their label muster/fake. Default: fake.")
    String prefix = "fake";

    @Option(names = "--seed", paramLabel = "N", description = "Another number gives another fleet. Default: 1.")
    long seed = 1;

    @Option(names = "--print", description = "Print the fleet as YAML, and register nothing.")
    boolean print;

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    FakeCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (clusters < 1 || clusters > 1_000_000)
            throw new WrongUsage("--clusters must be from 1 to 1000000, was " + clusters + ".");
        if (nodes < 1 || nodes > 1000) throw new WrongUsage("--nodes must be from 1 to 1000, was " + nodes + ".");
        if (prefix.length() > 60) throw new WrongUsage("--prefix must be at most 60 characters long.");
        Target first = namespace.one(Kind.CLUSTER, List.of(prefix));
        var fleet = new FakeFleet(first.namespace(), first.name(), nodes, seed);
        if (print) {
            for (int i = 0; i < clusters; i++)
                shell.terminal()
                        .printLines("", "---\n" + Yaml.fromJson(fleet.next().json()));
            return ExitCode.OK;
        }
        Api api = shell.connect(server);
        for (int left = clusters; left > 0; left -= AT_ONCE) {
            String json = Document.of(Stream.generate(fleet::next)
                            .limit(Math.min(left, AT_ONCE))
                            .toList())
                    .json();
            List<Source> sources = List.of(new Source("", json.getBytes(StandardCharsets.UTF_8)));
            var report = new ApplyReport(
                    new ApplyProgress(api, shell.terminal()::progress).during(() -> Upload.apply(api, sources, false)),
                    false);
            List<String> refusals = report.refusals();
            refusals.forEach(shell.terminal()::note);
            if (!refusals.isEmpty()) return ExitCode.SOFTWARE;
        }
        shell.terminal()
                .print("%s of %s registered."
                        .formatted(Spelling.count(clusters, "simulated cluster"), Spelling.count(nodes, "node")));
        return ExitCode.OK;
    }
}
