package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.view.SummaryView;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "failover",
        header = "See whether failover is held, or resume it.",
        customSynopsis = "muster failover (status | resume) [OPTIONS]",
        description =
                "When most clusters vanish at once, the fault is likely on Muster's side, so it replaces nothing. Resume when they really are lost.",
        footer = {"  muster failover status", "  muster failover resume"})
final class FailoverCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true, arity = "0..1")
    String action = "";

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    FailoverCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (!action.equals("status") && !action.equals("resume"))
            throw new WrongUsage("Say `muster failover status` or `muster failover resume`.");
        Api api = shell.connect(server);
        Document summary = api.read(Request.get("/summary"));
        String line = SummaryView.failover(summary);
        if (action.equals("resume")) {
            Response response = api.send(Request.write("POST", "/failover/resume"));
            boolean wasHeld = summary.flag("failover.held");
            line = wasHeld ? "Failover is resumed." : "Failover was not held.";
            if (wasHeld) shell.warn(response);
            summary = api.read(Request.get("/summary"));
        }
        if (output.form().isDocument()) output.form().print(shell.terminal(), summary.get("failover"));
        else shell.terminal().print(line);
        return ExitCode.OK;
    }
}
