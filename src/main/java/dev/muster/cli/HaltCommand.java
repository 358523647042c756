package dev.muster.cli;

import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Target;
import dev.muster.cli.options.DryRunOption;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The three commands that stop and start one instance. */
abstract sealed class HaltCommand implements Callable<Integer> {
    private final Shell shell;
    private final String verb;
    private final String deed;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    DryRunOption dryRun = new DryRunOption();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    @Command(
            name = "stop",
            header = "Stop an instance, and keep its place.",
            customSynopsis = "muster stop [instance] NAME [OPTIONS]",
            description = "Its room stays reserved, and nothing replaces it, until `muster start`.",
            footer = "  muster stop web-0-3fa2c1")
    static final class Stop extends HaltCommand {
        Stop(Shell shell) {
            super(shell, "stop", "stopping");
        }
    }

    @Command(
            name = "start",
            header = "Start an instance that was stopped.",
            customSynopsis = "muster start [instance] NAME [OPTIONS]",
            description = "It starts in the place that was kept for it.",
            footer = "  muster start web-0-3fa2c1")
    static final class Start extends HaltCommand {
        Start(Shell shell) {
            super(shell, "start", "starting");
        }
    }

    @Command(
            name = "restart",
            header = "Stop an instance and start it again in its place.",
            customSynopsis = "muster restart [instance] NAME [OPTIONS]",
            description = "It keeps its name, and gets a new uid and new logs.",
            footer = "  muster restart web-0-3fa2c1")
    static final class Restart extends HaltCommand {
        Restart(Shell shell) {
            super(shell, "restart", "restarting");
        }
    }

    private HaltCommand(Shell shell, String verb, String deed) {
        this.shell = shell;
        this.verb = verb;
        this.deed = deed;
    }

    @Override
    public Integer call() {
        Target instance = namespace.one(Kind.INSTANCE, words);
        Response response =
                shell.connect(server).send(dryRun.appliedTo(Request.write("POST", instance.path() + "/" + verb)));
        String phase = response.document().text("status.phase");
        boolean already = phase.equals(verb.equals("stop") ? "Stopped" : "Running");
        shell.terminal().print(instance + " " + (already ? "is " + phase + " already" : deed) + dryRun.mark());
        shell.warn(response);
        return ExitCode.OK;
    }
}
