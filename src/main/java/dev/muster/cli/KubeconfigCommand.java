package dev.muster.cli;

import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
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
        name = "kubeconfig",
        header = "Print an administrator's kubeconfig for a cluster that Muster built.",
        customSynopsis = "muster kubeconfig CLUSTER [OPTIONS]",
        description = "It holds the cluster's token, so keep it from others.",
        footer = "  (umask 077; muster kubeconfig dev > dev.kubeconfig)")
final class KubeconfigCommand implements Callable<Integer> {
    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    KubeconfigCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Target cluster = namespace.one(Kind.CLUSTER, words);
        shell.terminal()
                .printLines(
                        "",
                        shell.connect(server)
                                .send(Request.get(cluster.path() + "/kubeconfig"))
                                .body());
        return ExitCode.OK;
    }
}
