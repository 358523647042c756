package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Pause;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.files.Upload;
import dev.muster.cli.join.CloudsFile;
import dev.muster.cli.join.JoinOptions;
import dev.muster.cli.join.Joinable;
import dev.muster.cli.join.Joining;
import dev.muster.cli.join.Kubeconfig;
import dev.muster.cli.options.DurationReader;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Terminal;
import dev.muster.cli.view.ApplyReport;
import dev.muster.cli.waiting.Waiter;
import dev.muster.model.Kind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "join",
        header = "Register a Kubernetes cluster from a kubeconfig, or an OpenStack cloud.",
        customSynopsis = {
            "muster join --kubeconfig FILE [--context NAME] [OPTIONS]",
            "       muster join --clouds FILE [--cloud NAME] [OPTIONS]"
        },
        description =
                "It stores the credentials as a ProviderConfig, registers the cluster, and stays until that is Ready. "
                        + "Run it again to replace the credentials.",
        footer = {
            "  muster join --kubeconfig ~/.kube/config",
            "  muster join --kubeconfig all.yaml --context prod --region eu-west --label tier=core",
            "  muster join --clouds clouds.yaml --cloud lab --network private --ssh-key-name ops"
        })
final class JoinCommand implements Callable<Integer> {
    private static final Duration PAUSE = Duration.ofMillis(200);

    private final Shell shell;

    @Option(names = "--kubeconfig", paramLabel = "FILE", order = 1, description = "A file, or - for standard input.")
    @Nullable
    Path kubeconfig;

    @Option(names = "--context", paramLabel = "NAME", order = 2, description = "Default: the file's current context.")
    @Nullable
    String context;

    @Option(
            names = "--clouds",
            paramLabel = "FILE",
            order = 3,
            description = "OpenStack's clouds.yaml, or - for standard input.")
    @Nullable
    Path clouds;

    @Option(names = "--cloud", paramLabel = "NAME", order = 4, description = "Default: the file's only cloud.")
    @Nullable
    String cloud;

    @Option(
            names = "--cloud-region",
            paramLabel = "NAME",
            order = 5,
            description = "OpenStack's region. Default: the file's, or the only one.")
    @Nullable
    String cloudRegion;

    @Option(
            names = "--name",
            paramLabel = "NAME",
            order = 6,
            description = "The cluster's name in Muster. Default: the context's or the cloud's.")
    @Nullable
    String name;

    @Mixin
    JoinOptions options = new JoinOptions();

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Option(names = "--dry-run", order = 70, description = "Say what would be stored. The cluster is not called.")
    boolean dryRun;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            order = 71,
            converter = DurationReader.class,
            description = "How long to wait for the cluster. Default: 1m.")
    Duration timeout = Duration.ofMinutes(1);

    @Mixin
    ServerOptions server = new ServerOptions();

    JoinCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Terminal terminal = shell.terminal();
        Joinable joined = read();
        var cluster = new Target(Kind.CLUSTER, namespace.orDefault(), Objects.requireNonNullElse(name, joined.name()));
        Api api = shell.connect(server);
        var joining = new Joining(api, cluster, joined);
        var report = new ApplyReport(Upload.apply(api, List.of(joining.documents(options)), dryRun), dryRun);
        report.results().forEach(terminal::print);
        joined.warnings().forEach(warning -> terminal.note("warning: " + warning));
        Stream.concat(report.warnings().stream(), report.refusals().stream()).forEach(terminal::note);
        if (!report.refusals().isEmpty()) return ExitCode.SOFTWARE;
        if (dryRun) return ExitCode.OK;
        awaitReady(api, cluster, joining.isNew());
        terminal.print(cluster + " is Ready");
        if (!joining.isNew())
            terminal.note(
                    "Muster takes new credentials at its next poll. If they are refused, the cluster turns Unavailable.");
        return ExitCode.OK;
    }

    private Joinable read() {
        if (clouds != null && kubeconfig == null) {
            if (context != null) throw new WrongUsage("--context goes with --kubeconfig. Name a cloud with --cloud.");
            options.requireSuited(true);
            return CloudsFile.read(clouds, shell.in(), cloud, cloudRegion);
        }
        if (kubeconfig == null || clouds != null) throw new WrongUsage("Give either --kubeconfig or --clouds.");
        if (cloud != null || cloudRegion != null) throw new WrongUsage("--cloud and --cloud-region go with --clouds.");
        options.requireSuited(false);
        return Kubeconfig.read(kubeconfig, shell.in(), context);
    }

    /** The trouble of a cluster that was there before may be that of its old credentials, so it gets the whole time. */
    private void awaitReady(Api api, Target cluster, boolean isNew) {
        long began = System.nanoTime();
        while (true) {
            Document found = api.read(Request.get(cluster.path()));
            String phase = found.text("status.phase");
            if (phase.equals("Ready")) return;
            String state = Waiter.state(cluster, found);
            if ((isNew && !phase.equals("Pending")) || System.nanoTime() - began >= timeout.toNanos()) {
                throw new Failure(
                        state,
                        "It stays registered, and Muster keeps trying. To take it out, run `muster delete "
                                + cluster.arguments() + "`.");
            }
            shell.terminal().progress("Waiting: " + state);
            Pause.of(PAUSE);
        }
    }
}
