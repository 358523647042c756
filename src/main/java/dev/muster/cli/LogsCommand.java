package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.KindNames;
import dev.muster.cli.client.Parallel;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.waiting.Waiter;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "logs",
        header = "Show what an instance, or each instance of a workload, has written.",
        customSynopsis = "muster logs (NAME | KIND NAME | KIND/NAME) [OPTIONS]",
        description =
                "A bare name is taken as an instance's, else as a workload's. Where there are several instances, each line starts with the name of its own. Those of a job that have finished are included.",
        footer = {"  muster logs web", "  muster logs shop.api", "  muster logs instance/web-0-3fa2c1 --lines 1000"})
final class LogsCommand implements Callable<Integer> {
    private static final Set<String> WITHOUT_LOGS = Set.of("Held", "Stopped");

    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(
            names = {"--lines", "--tail"},
            paramLabel = "N",
            description = "How many of each instance's last lines. Default: 200.")
    @Nullable
    Integer lines;

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    LogsCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (words.isEmpty()) throw new WrongUsage("Name an instance or a workload.");
        if (lines != null && lines < 1) throw new WrongUsage("--lines must be 1 or more, was " + lines + ".");
        boolean bare = NamespaceOption.isBare(words);
        Target named = bare ? namespace.one(Kind.INSTANCE, words) : namespace.one(words);
        if (named.kind() != Kind.INSTANCE && named.kind() != Kind.WORKLOAD)
            throw new WrongUsage(
                    named.kind() == Kind.APPLICATION
                            ? "An application has no logs of its own: name a part's workload, as in " + named.name()
                                    + ".ALIAS."
                            : "A " + KindNames.singular(named.kind())
                                    + " has no logs: name an instance or a workload.");
        Api api = shell.connect(server);
        Target target = bare ? instanceOrWorkload(api, named) : named;
        List<Target> instances = target.kind() == Kind.INSTANCE ? List.of(target) : instancesOf(api, target);

        var failures = new ArrayList<Failure>();
        Parallel.each(
                instances,
                instance -> api.exchange(Request.get(instance.path() + "/logs").with("lines", lines)),
                (instance, response) -> {
                    String prefix = instances.size() > 1 ? "[" + instance.name() + "] " : "";
                    if (!response.succeeded()) failures.add(api.failure(response));
                    else if (response.body().isEmpty()) shell.terminal().note(instance + " has written nothing.");
                    else shell.terminal().printLines(prefix, response.body());
                });
        return shell.exit(failures);
    }

    private static Target instanceOrWorkload(Api api, Target instance) {
        return Stream.of(instance, new Target(Kind.WORKLOAD, instance.namespace(), instance.name()))
                .filter(candidate -> api.find(candidate, absent -> {}).isPresent())
                .findFirst()
                .orElseThrow(() -> new Failure(
                        "There is no instance or workload " + instance.name() + " in namespace " + instance.namespace()
                                + ".",
                        "Run `muster get workloads,instances -A` to see those that exist."));
    }

    private List<Target> instancesOf(Api api, Target workload) {
        var instances = new ArrayList<Target>();
        Query.instancesOf(workload).forEach(api, instance -> {
            Target each = Target.of(Kind.INSTANCE, instance);
            String phase = instance.text("status.phase");
            if (WITHOUT_LOGS.contains(phase)) shell.terminal().note(each + " is " + phase + ", and has no logs.");
            else instances.add(each);
        });
        if (!instances.isEmpty()) return instances;
        String state = Waiter.state(workload, api.read(Request.get(workload.path())));
        throw new Failure(
                workload + " has no instances with logs.",
                List.of(state),
                "See `muster describe " + workload.arguments() + "`.");
    }
}
