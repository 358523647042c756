package dev.muster.cli;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.files.Inputs;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.view.ImpactView;
import dev.muster.cli.view.LossesView;
import dev.muster.format.PlainBody;
import dev.muster.format.Source;
import dev.muster.model.ClusterChoice;
import dev.muster.model.FailureDomain;
import dev.muster.model.InvalidField;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "what-if",
        header = "Show what a failure, a drain or a change would do, and change nothing.",
        description = {
            "It runs the real decisions on a copy of the fleet: what moves where, what has no place and why, which applications stop, and the cost. With --each or --exit-code, it exits with 1 if that is not survivable.",
            "",
            "A KEY is cluster, region, zone, operator, country, provider or label:NAME."
        },
        footer = {
            "  muster what-if --lose region=eu-west",
            "  muster what-if --drain cluster=osl-1,osl-2 --add new-site.yaml",
            "  muster what-if --each region --apply production"
        })
final class WhatIfCommand implements Callable<Integer> {
    private static final int MOST_ROWS = 10_000;
    private static final int TABLE_ROWS = 20;

    private final Shell shell;

    @Option(
            names = "--lose",
            paramLabel = "KEY=VALUE",
            order = 1,
            description = "These clusters stop answering. Repeatable.")
    List<String> lose = new ArrayList<>();

    @Option(
            names = "--drain",
            paramLabel = "KEY=VALUE",
            order = 2,
            description = "These clusters are drained. Repeatable.")
    List<String> drain = new ArrayList<>();

    @Option(
            names = "--add",
            paramLabel = "PATH",
            order = 3,
            description = "First create what this file or folder holds, such as more clusters. Repeatable.")
    List<String> add = new ArrayList<>();

    @Option(
            names = "--apply",
            paramLabel = "PATH",
            order = 4,
            description = "First apply this file or folder. Repeatable.")
    List<String> apply = new ArrayList<>();

    @Option(
            names = "--each",
            paramLabel = "KEY",
            order = 5,
            description = "Try the loss of each in turn, and rank them.")
    @Nullable
    String each;

    @Option(
            names = "--resume",
            order = 6,
            description = "If failover would be held, go on as after `muster failover resume`.")
    boolean resume;

    @Option(
            names = "--limit",
            paramLabel = "N",
            order = 7,
            description = "The most rows of each list: 20 in tables, else 10000.")
    @Nullable
    Integer limit;

    @Option(
            names = "--exit-code",
            order = 70,
            description = "Exit with 1 if it is not survivable, as --each always does.")
    boolean exitCode;

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    WhatIfCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        checkUsage();
        Document question = Document.EMPTY
                .with("lose", texts(lose))
                .with("drain", texts(drain))
                .with("resume", Document.of(resume))
                .with("add", files(add))
                .with("apply", files(apply));
        Document answer = shell.connect(server)
                .read(Request.write("POST", each == null ? "/what-if" : "/what-if/each")
                        .with("by", each)
                        .with("limit", limit != null ? limit : output.form().isDocument() ? MOST_ROWS : TABLE_ROWS)
                        .withJson(question));

        shell.show(output, answer, each == null ? new ImpactView(answer)::lines : new LossesView(answer)::lines);
        answer.texts("warnings").forEach(warning -> shell.terminal().note("warning: " + warning));
        return answer.flag("survivable") || (each == null && !exitCode) ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void checkUsage() {
        if (each == null && lose.isEmpty() && drain.isEmpty() && add.isEmpty() && apply.isEmpty())
            throw new WrongUsage("Say what to suppose: --lose, --drain, --add, --apply or --each.");
        if (limit != null && (limit < 1 || limit > MOST_ROWS))
            throw new WrongUsage("--limit must be from 1 to " + MOST_ROWS + ".");
        if (add.contains("-") && apply.contains("-")) throw new WrongUsage("Standard input can be named only once.");
        try {
            lose.forEach(text -> ClusterChoice.parse("--lose", text));
            drain.forEach(text -> ClusterChoice.parse("--drain", text));
            if (each != null) each = new FailureDomain(each.replaceFirst("^label=", "label:")).by();
        } catch (InvalidField bad) {
            throw new WrongUsage(
                    (bad.field().startsWith("--") ? bad.field() : "--each") + " " + bad.getMessage() + ".");
        }
    }

    private static Document texts(List<String> texts) {
        return Document.of(texts.stream().map(Document::of).toList());
    }

    private Document files(List<String> paths) {
        return Document.of(
                Inputs.read(paths, shell.in()).stream().map(WhatIfCommand::file).toList());
    }

    private static Document file(Source source) {
        String text = PlainBody.text(source).fold(read -> read, problem -> {
            throw new Failure(source.name() + " is not valid UTF-8.", "Save it as UTF-8.");
        });
        return Document.EMPTY.with("name", Document.of(source.name())).with("text", Document.of(text));
    }
}
