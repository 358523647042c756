package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.ListFeed;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Response;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.terminal.Table;
import dev.muster.cli.terminal.Terminal;
import dev.muster.cli.view.Output;
import dev.muster.cli.waiting.Waiter;
import dev.muster.model.HostPort;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "endpoints",
        header = "Show where the ready instances of a workload listen.",
        customSynopsis = "muster endpoints [workload] NAME [OPTIONS]",
        description =
                "With --watch it prints the whole list again at each change, as one line with -o json, and outlasts a server that is away.",
        footer = {
            "  muster endpoints web --port http",
            "  muster endpoints web --watch -o json | ./feed-balancer",
            "  muster endpoints web -o prometheus > targets.json"
        })
final class EndpointsCommand implements Callable<Integer> {
    enum Form {
        TABLE,
        JSON,
        YAML,
        PROMETHEUS
    }

    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(names = "--port", paramLabel = "NAME", order = 1, description = "Only the port of this name.")
    @Nullable
    String port;

    @Option(
            names = "--expose",
            paramLabel = "WHERE",
            order = 2,
            description = "Only ports exposed to: cluster or public.")
    @Nullable
    String expose;

    @Option(
            names = {"-w", "--watch"},
            order = 3,
            description = "Stay, and print each new list.")
    boolean watch;

    @Option(names = "--count", paramLabel = "N", order = 4, description = "End --watch after this many lists.")
    @Nullable
    Integer count;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORM",
            order = 80,
            description = "json, yaml, or prometheus for its service discovery.")
    String output = "table";

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    EndpointsCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Form form = Stream.of(Form.values())
                .filter(each -> each.name().equalsIgnoreCase(output))
                .findFirst()
                .orElseThrow(
                        () -> new WrongUsage("-o must be table, json, yaml or prometheus, was \"" + output + "\"."));
        if (count != null && (!watch || count < 1))
            throw new WrongUsage("--count must be 1 or more, and limits --watch.");
        Target workload = namespace.one(Kind.WORKLOAD, words);
        Api api = shell.connect(server);
        Document resource = api.read(Request.get(workload.path()));
        warnUnlessExposed(workload, resource);
        Request request = Request.get(workload.path() + (watch ? "/endpoints/stream" : "/endpoints"))
                .with("port", port)
                .with("expose", expose)
                .with("format", form == Form.PROMETHEUS ? "prometheus" : null);
        if (!watch) {
            Response response = api.send(request);
            print(
                    form,
                    Document.parse(response.body()).orElseGet(response::document),
                    Waiter.state(workload, resource));
            return ExitCode.OK;
        }
        try (var feed = new ListFeed(api, request, shell.terminal()::note)) {
            for (long printed = 0;
                    (count == null || printed < count) && shell.terminal().flush();
                    printed++) {
                Document list = feed.next();
                if (printed > 0 && form == Form.TABLE) shell.terminal().print("");
                print(form, list, "");
            }
        }
        return ExitCode.OK;
    }

    /** Only a warning, since an older version may still have the port, and a later one may get it. */
    private void warnUnlessExposed(Target workload, Document resource) {
        List<String> exposed = resource.list("spec.run.ports").stream()
                .filter(each -> !each.text("expose").equals("none"))
                .map(each -> each.text("name"))
                .toList();
        if (exposed.isEmpty()) shell.terminal().note("warning: " + workload + " exposes no port in run.ports.");
        else if (port != null && !exposed.contains(port))
            shell.terminal()
                    .note("warning: %s exposes no port named %s, only %s."
                            .formatted(workload, port, String.join(", ", exposed)));
    }

    private void print(Form form, Document list, String state) {
        Terminal terminal = shell.terminal();
        if (form != Form.TABLE) {
            Output syntax = form == Form.YAML ? Output.YAML : Output.JSON;
            if (watch) syntax.printNext(terminal, list);
            else syntax.print(terminal, list);
        } else if (list.list("items").isEmpty()) terminal.note(("No endpoint is ready. " + state).strip());
        else table(list).lines().forEach(terminal::print);
    }

    private static Table table(Document list) {
        var table = new Table("INSTANCE", "CLUSTER", "PORT", "ADDRESS", "EXPOSE");
        for (Document endpoint : list.list("items"))
            table.add(
                    endpoint.text("instance"),
                    endpoint.text("cluster"),
                    endpoint.text("name"),
                    new HostPort(endpoint.text("host"), (int) endpoint.number("port")).toString(),
                    endpoint.text("expose"));
        return table;
    }
}
