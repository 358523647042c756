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

@Command(
        name = "release",
        header = "Say that an instance which is out of contact no longer runs.",
        customSynopsis = "muster release [instance] NAME [OPTIONS]",
        description =
                "A workload with `failover.mode: atMostOne` is replaced only after a confirmed stop, or after this. Make sure first that the instance is off: otherwise two will run.",
        footer = {"  muster get instances --workload db", "  muster release db-0-3fa2c1"})
final class ReleaseCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    DryRunOption dryRun = new DryRunOption();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    ReleaseCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Target instance = namespace.one(Kind.INSTANCE, words);
        Response response =
                shell.connect(server).send(dryRun.appliedTo(Request.write("POST", instance.path() + "/release")));
        shell.terminal().print(instance + " released" + dryRun.mark());
        shell.warn(response);
        return ExitCode.OK;
    }
}
