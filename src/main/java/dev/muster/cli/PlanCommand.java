package dev.muster.cli;

import dev.muster.cli.client.Document;
import dev.muster.cli.files.Inputs;
import dev.muster.cli.files.Upload;
import dev.muster.cli.options.FileOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.OwnerOptions;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Terminal;
import dev.muster.cli.view.ApplyReport;
import dev.muster.cli.view.PlanView;
import dev.muster.format.Source;
import dev.muster.model.Ownership;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "plan",
        header = "Show what `apply` would do, and change nothing.",
        description =
                "It gives the fields that differ, the instances that would start and stop, and what would wait. It exits with 1 if a document would be refused.",
        footer = {
            "  muster plan -f examples/simulated",
            "  muster plan -f web.yaml -o json",
            "  muster plan -f production --owner production --prune --exit-code"
        })
final class PlanCommand implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    FileOption files = new FileOption();

    @Mixin
    OwnerOptions owner = new OwnerOptions();

    @Option(
            names = "--exit-code",
            order = 70,
            description = "Exit with 1 if anything would be created, changed or pruned.")
    boolean exitCode;

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    PlanCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Terminal terminal = shell.terminal();
        Ownership ownership = owner.ownership();
        List<Source> sources = Inputs.read(files.paths(), shell.in(), ownership.allowEmpty());
        Document plan = Upload.plan(shell.connect(server), sources, ownership);
        var view = new PlanView(plan);
        shell.show(output, plan, view::lines);
        var report = new ApplyReport(plan, true);
        report.warnings().forEach(terminal::note);
        List<String> refusals = report.refusals();
        refusals.forEach(terminal::note);
        terminal.note(report.tally() + ". " + view.count());
        return refusals.isEmpty() && !(exitCode && report.showsDrift()) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
