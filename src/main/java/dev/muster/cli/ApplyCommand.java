package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Target;
import dev.muster.cli.files.Inputs;
import dev.muster.cli.files.Upload;
import dev.muster.cli.options.FileOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.OwnerOptions;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.options.WriteOptions;
import dev.muster.cli.terminal.Terminal;
import dev.muster.cli.view.ApplyReport;
import dev.muster.cli.waiting.ApplyProgress;
import dev.muster.cli.waiting.Goal;
import dev.muster.cli.waiting.Rollbacks;
import dev.muster.cli.waiting.Waiter;
import dev.muster.format.Source;
import dev.muster.model.Ownership;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;

@Command(
        name = "apply",
        header = "Create or change resources from files.",
        description =
                "All files go in one request, so nothing is stored if any document is invalid. With --wait, it stays until all that was applied is ready or has succeeded, and all that was pruned is gone.",
        footer = {
            "  muster apply -f examples/simulated",
            "  muster apply -f fleet.yaml -f web.yaml --wait",
            "  muster apply -f production --owner production --prune",
            "  generate-fleet | muster apply -f - --dry-run"
        })
final class ApplyCommand implements Callable<Integer> {
    private final Shell shell;

    @Mixin
    FileOption files = new FileOption();

    @Mixin
    OwnerOptions owner = new OwnerOptions();

    @Mixin
    WriteOptions write = new WriteOptions();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    ApplyCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        write.check();
        Terminal terminal = shell.terminal();
        Ownership ownership = owner.ownership();
        List<Source> sources = Inputs.read(files.paths(), shell.in(), ownership.allowEmpty());
        Api api = shell.connect(server);
        Supplier<Document> upload = () -> Upload.apply(api, sources, ownership, write.dryRun());
        var report = new ApplyReport(
                write.dryRun() ? upload.get() : new ApplyProgress(api, terminal::progress).during(upload),
                write.dryRun());

        shell.show(output, report.applied(), report::results);
        report.warnings().forEach(terminal::note);
        List<String> refusals = report.refusals();
        refusals.forEach(terminal::note);
        terminal.note(report.count());
        if (!refusals.isEmpty()) return ExitCode.SOFTWARE;

        if (write.waits()) await(api, report);
        return ExitCode.OK;
    }

    private void await(Api api, ApplyReport report) {
        Terminal terminal = shell.terminal();
        var waiter = new Waiter(api, kind -> Goal.READY, write.timeout(), terminal);
        List<Target> ready = waiter.await(report.taken());
        Rollbacks.requireNone(api, report.changed());
        if (!ready.isEmpty()) terminal.note(waiter.outcome(ready));
        if (report.pruned().isEmpty()) return;
        waiter.thenFor(Goal.DELETED).await(report.pruned());
        terminal.note("All that was pruned is gone.");
    }
}
