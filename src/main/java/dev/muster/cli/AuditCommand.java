package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.options.EventFilter;
import dev.muster.cli.options.NamespaceOption;
import dev.muster.cli.options.OutputOption;
import dev.muster.cli.options.ServerOptions;
import dev.muster.cli.view.AuditView;
import dev.muster.format.Quantities;
import dev.muster.model.InvalidField;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "audit",
        header = "Show who changed what and when, and what was refused.",
        customSynopsis = "muster audit [KIND [NAME]] [OPTIONS]",
        description = "It shows the latest records, oldest first, of all namespaces that the token administers.",
        footer = {
            "  muster audit --since 1h",
            "  muster audit workload web -n shop",
            "  muster audit --outcome refused --actor ci -o json"
        })
final class AuditCommand implements Callable<Integer> {
    private static final int PAGE = 1000;

    private final Shell shell;

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    @Option(names = "--actor", paramLabel = "NAME", description = "Only of the token with this name.")
    @Nullable
    String actor;

    @Option(names = "--address", paramLabel = "IP", description = "Only from this address.")
    @Nullable
    String address;

    @Option(
            names = "--way",
            paramLabel = "WAY",
            description = "Only over rest, grpc or bridge, or by the server itself.")
    @Nullable
    String way;

    @Option(names = "--operation", paramLabel = "ID", description = "Only this operation, such as deleteCluster.")
    @Nullable
    String operation;

    @Option(
            names = "--outcome",
            paramLabel = "OUTCOME",
            description = "Only created, changed, deleting, deleted, read or refused.")
    @Nullable
    String outcome;

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "Only from this time on: 2030-01-31T12:00:00Z, or 2h for two hours ago.")
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "WHEN", description = "Only before this time.")
    @Nullable
    String until;

    @Option(names = "--limit", paramLabel = "N", description = "How many records at most. Default: 100.")
    int limit = 100;

    @Mixin
    NamespaceOption namespace = new NamespaceOption();

    @Mixin
    OutputOption output = new OutputOption();

    @Mixin
    ServerOptions server = new ServerOptions();

    AuditCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        if (limit < 1) throw new WrongUsage("--limit must be 1 or more.");
        Request request = EventFilter.of(words, namespace, null, null)
                .request("/audit")
                .with("actor", actor)
                .with("address", address)
                .with("way", way)
                .with("operation", operation)
                .with("outcome", outcome)
                .with("since", time(since))
                .with("until", time(until));
        List<Document> records = latest(shell.connect(server), request);
        if (output.form().isDocument())
            output.form().print(shell.terminal(), Document.EMPTY.with("items", Document.of(records)));
        else if (records.isEmpty()) shell.terminal().note("No record matches.");
        else AuditView.table(records).lines().forEach(shell.terminal()::print);
        return ExitCode.OK;
    }

    private List<Document> latest(Api api, Request request) {
        var records = new ArrayList<Document>();
        String cursor = null;
        do {
            Document page = api.read(request.with("limit", Math.min(PAGE, limit - records.size()))
                    .with("cursor", cursor));
            records.addAll(page.list("items"));
            cursor = page.has("next") ? page.text("next") : null;
        } while (cursor != null && records.size() < limit);
        Collections.reverse(records);
        return records;
    }

    /** What is no duration is left to the server, which says what is wrong with it. */
    private static @Nullable String time(@Nullable String given) {
        if (given == null) return null;
        try {
            return Instant.now().minus(Quantities.duration(given)).toString();
        } catch (InvalidField noDuration) {
            return given;
        }
    }
}
