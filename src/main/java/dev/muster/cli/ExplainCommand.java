package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.KindNames;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.files.Inputs;
import dev.muster.cli.files.Upload;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.view.ApplyReport;
import dev.muster.cli.view.ExplanationView;
import dev.muster.cli.view.PlanView;
import dev.muster.format.Source;
import dev.muster.model.ErrorCode;
import dev.muster.model.Kind;
import dev.muster.model.Ownership;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        header = "Say why an instance is where it is, or why a workload does not fit.",
        customSynopsis = {
            "muster explain [workload | instance] NAME [OPTIONS]",
            "       muster explain -f PATH... [OPTIONS]"
        },
        description =
                "It weighs the fleet as it is now: the best clusters with their scores, how many each filter removed, and the nearest miss. For a workload, that is for its next instance.",
        footer = {"  muster explain web", "  muster explain instance web-0-3fa2c1", "  muster explain -f refused.yaml"})
final class ExplainCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(
            names = {"-f", "--file"},
            arity = "1..*",
            paramLabel = "PATH",
            order = 1,
            description = "Say where the workloads in these files would go, or why nowhere. Nothing is stored.")
    List<String> paths = new ArrayList<>();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    ExplainCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (paths.isEmpty()) explainStored();
        else explainFiles();
        return ExitCode.OK;
    }

    private void explainStored() {
        List<Target> meanings = meanings();
        Api api = shell.connect(server);
        for (Target subject : meanings) {
            Response response = api.exchange(Request.get(subject.path() + "/explain"));
            if (response.status() == ErrorCode.NOT_FOUND.status()) continue;
            Document explanation = api.successful(response).document();
            shell.show(output, explanation, () -> ExplanationView.lines(explanation, subject.namespace()));
            return;
        }
        throw new Failure(
                "There is no %s %s in namespace %s."
                        .formatted(
                                meanings.stream()
                                        .map(subject -> KindNames.singular(subject.kind()))
                                        .collect(Collectors.joining(" or ")),
                                meanings.get(0).name(),
                                namespace.orDefault()),
                "See `muster get workloads,instances -A`. A workload that was refused is not stored: use `muster explain -f FILE`.");
    }

    /** A bare name is a workload's, else an instance's. */
    private List<Target> meanings() {
        if (words.isEmpty()) throw new WrongUsage("Name a workload or an instance, or give a file with -f.");
        if (NamespaceOption.isBare(words))
            return List.of(namespace.one(Kind.WORKLOAD, words), namespace.one(Kind.INSTANCE, words));
        Target subject = namespace.one(words);
        if (subject.kind() != Kind.WORKLOAD && subject.kind() != Kind.INSTANCE)
            throw new WrongUsage(
                    "Only workloads and instances are placed. Try `muster describe " + subject.arguments() + "`.");
        return List.of(subject);
    }

    private void explainFiles() {
        if (!words.isEmpty() || namespace.given() != null)
            throw new WrongUsage("With -f, the files say what to explain: give no name or namespace.");
        List<Source> sources = Inputs.read(paths, shell.in());
        Document plan = Upload.plan(shell.connect(server), sources, Ownership.NONE);
        var view = new PlanView(plan);
        if (!view.hasWorkload())
            throw new Failure(
                    "The files hold no workload to explain.", "See what they would change with `muster plan -f`.");
        shell.show(output, plan, view::placements);
        new ApplyReport(plan, true).warnings().forEach(shell.terminal()::note);
    }
}
