package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.KindNames;
import dev.muster.cli.client.Query;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.Scope;
import dev.muster.cli.client.Target;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.EventFilter;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.Selection;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.view.EventView;
import dev.muster.cli.view.ListWriter;
import dev.muster.cli.view.Output;
import dev.muster.cli.view.ResourceTable;
import dev.muster.cli.view.SummaryView;
import dev.muster.cli.view.TokenView;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "get",
        header = "List resources or events, or sum up the fleet.",
        customSynopsis = {
            "muster get KIND[,KIND...] [NAME...] [OPTIONS]",
            "       muster get KIND/NAME... [OPTIONS]",
            "       muster get events [KIND [NAME]] [OPTIONS]",
            "       muster get (summary | leftovers) [OPTIONS]"
        },
        description =
                "The kinds are clusters (cl), components (co), groups (gr), applications (app), workloads (wl), instances (in), secrets (se), volumes (vol), providerconfigs (pc), schedulers (sc), tokens (to) and namespaces (ns), in the singular too. `all` is the first six.",
        footer = {
            "  muster get clusters -l tier=edge",
            "  muster get instances --workload web -o wide",
            "  muster get clusters -A --phase Unreachable",
            "  muster get workload/web -o yaml",
            "  muster get events cluster ams-1"
        })
final class GetCommand implements Callable<Integer> {
    private static final int STANDARD_EVENTS = 50;
    private static final int MOST_EVENTS = 5000;

    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Mixin
    Selection selection = new Selection();

    @Option(
            names = "--limit",
            paramLabel = "N",
            order = 60,
            description = "How many of the latest events. Default: 50.")
    @Nullable
    Integer limit;

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    GetCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (words.isEmpty())
            throw new WrongUsage("Say what to get: " + KindNames.all() + ", all, events, summary or leftovers.");
        String subject = words.get(0).toLowerCase(Locale.ROOT);
        if (Set.of("events", "event", "ev").contains(subject))
            return events(selection.events(words.subList(1, words.size())));
        if (limit != null) throw new WrongUsage("--limit is for events. A list of resources is always whole.");
        if (subject.equals("summary")) return summary();
        if (Leftovers.areNamedBy(words)) {
            if (words.size() > 1 || selection.narrows())
                throw new WrongUsage("Leftovers are those of all clouds: they take no names or filters.");
            return new Leftovers(shell, shell.connect(server)).list(output.form());
        }
        List<Scope> scopes = selection.scopes(words);
        Api api = shell.connect(server);
        return output.form().isDocument() ? documents(api, scopes) : tables(api, scopes);
    }

    private int documents(Api api, List<Scope> scopes) {
        if (scopes.size() == 1 && scopes.get(0) instanceof Target target) {
            output.form().print(shell.terminal(), api.read(Request.get(target.path())));
            return ExitCode.OK;
        }
        var list = new ListWriter(shell.terminal(), output.form());
        var missing = new ArrayList<Failure>();
        for (Scope scope : scopes) {
            if (scope instanceof Query query) api.pages(query.request(), list::addPage);
            else api.find((Target) scope, missing::add).ifPresent(list::add);
        }
        list.finish();
        return shell.exit(missing);
    }

    private int tables(Api api, List<Scope> scopes) {
        var tables = new LinkedHashMap<Kind, ResourceTable>();
        var missing = new ArrayList<Failure>();
        Instant now = Instant.now();
        for (Scope scope : scopes) {
            ResourceTable table = tables.computeIfAbsent(
                    scope.kind(),
                    kind -> new ResourceTable(kind, selection.everywhere(), output.form() == Output.WIDE, now));
            if (scope instanceof Query query) query.forEach(api, table::add);
            else api.find((Target) scope, missing::add).ifPresent(table::add);
        }
        boolean first = true;
        for (var entry : tables.entrySet()) {
            List<String> lines = entry.getValue().table().lines();
            if (lines.isEmpty()) continue;
            if (!first) shell.terminal().print("");
            if (tables.size() > 1) shell.terminal().print(Spelling.of(entry.getKey()) + "s:");
            lines.forEach(shell.terminal()::print);
            first = false;
        }
        if (first && scopes.get(0) instanceof Query query) explainEmpty(api, query, tables.keySet());
        return shell.exit(missing);
    }

    private void explainEmpty(Api api, Query query, Set<Kind> kinds) {
        Document summary = api.read(Request.get("/summary"));
        long total = kinds.stream()
                .mapToLong(kind -> SummaryView.total(summary, kind))
                .sum();
        String what = kinds.stream()
                .map(Kind::plural)
                .collect(Collectors.joining(", "))
                .replaceFirst(", (\\w+)$", " or $1");
        // The summary counts only some kinds, so its silence about another says nothing.
        boolean counted = Set.of(Kind.CLUSTER, Kind.WORKLOAD, Kind.INSTANCE).contains(query.kind());
        if (!counted
                && (!query.filters().isEmpty()
                        || !api.read(Request.get("/" + query.kind().plural()).with("limit", 1))
                                .list("items")
                                .isEmpty())) {
            shell.terminal().note("There are no " + what + query.conditions() + ".");
        } else if (total == 0) {
            String remedy = switch (query.kind()) {
                case NAMESPACE -> "One is needed only to set a quota.";
                case TOKEN -> TokenView.HOW_TO_MAKE_ONE;
                case SCHEDULER -> "Add one with `muster apply -f FILE`.";
                case PROVIDER_CONFIG -> "`muster join` makes one for a Kubernetes cluster.";
                case SECRET -> "Store one with `muster secret NAME --from-file KEY=PATH`.";
                case VOLUME -> "Muster makes them for workloads that have run.volumes.";
                case COMPONENT, GROUP, APPLICATION -> "Define one with `muster apply -f FILE`.";
                case CLUSTER -> "Register some with `muster apply -f FILE`.";
                case WORKLOAD -> "Run one with `muster apply -f FILE`.";
                case INSTANCE -> "Muster makes them for workloads: see `muster get workloads -A`.";
            };
            shell.terminal().note("There are no " + what + " yet. " + remedy);
        } else {
            String all = kinds.stream().map(Kind::plural).collect(Collectors.joining(","));
            shell.terminal()
                    .note("There are no %s%s. The fleet has %d: see `muster get %s -A`."
                            .formatted(what, query.conditions(), total, all));
        }
    }

    private int events(EventFilter filter) {
        int wanted = Objects.requireNonNullElse(limit, STANDARD_EVENTS);
        if (wanted < 1 || wanted > MOST_EVENTS)
            throw new WrongUsage("--limit must be from 1 to " + MOST_EVENTS + ", was " + wanted + ".");
        Document page = shell.connect(server)
                .read(filter.request("/events").with("limit", filter.picksHere() ? MOST_EVENTS : wanted));
        List<Document> passed =
                page.list("items").stream().filter(filter::passes).toList();
        List<Document> events = passed.subList(Math.max(0, passed.size() - wanted), passed.size());
        if (output.form().isDocument()) output.form().print(shell.terminal(), page.with("items", Document.of(events)));
        else if (events.isEmpty())
            shell.terminal().note(page.number("revision") == 0 ? "Nothing has happened yet." : "No event matches.");
        else EventView.table(events, true, Instant.now()).lines().forEach(shell.terminal()::print);
        if (events.size() < wanted && page.list("items").size() == MOST_EVENTS)
            shell.terminal().note("Only the latest " + MOST_EVENTS + " events were searched.");
        return ExitCode.OK;
    }

    private int summary() {
        if (words.size() > 1 || selection.narrows())
            throw new WrongUsage("The summary is of the whole fleet: it takes no names or filters.");
        Document summary = shell.connect(server).read(Request.get("/summary"));
        if (output.form().isDocument()) output.form().print(shell.terminal(), summary);
        else SummaryView.lines(summary).forEach(shell.terminal()::print);
        return ExitCode.OK;
    }
}
