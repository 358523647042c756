package dev.muster.cli;

import dev.muster.cli.client.Api;
import dev.muster.cli.client.Document;
import dev.muster.cli.client.Request;
import dev.muster.cli.client.WrongUsage;
import dev.muster.cli.terminal.Table;
import dev.muster.cli.view.Output;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine.ExitCode;

/** What {@code get} and {@code delete} do with the word {@code leftovers}, which is no kind: the clouds are asked. */
record Leftovers(Shell shell, Api api) {
    static boolean areNamedBy(List<String> words) {
        return !words.isEmpty()
                && Set.of("leftovers", "leftover").contains(words.get(0).toLowerCase(Locale.ROOT));
    }

    int list(Output form) {
        Document found = api.read(Request.get("/leftovers"));
        if (form.isDocument()) form.print(shell.terminal(), found);
        else if (!found.list("items").isEmpty()) {
            var table = new Table("PROVIDER", "CONFIG", "SORT", "ID", "NAME", "REASON");
            found.list("items")
                    .forEach(item -> table.add(
                            item.text("provider"),
                            item.text("providerConfig"),
                            item.text("sort"),
                            item.text("id"),
                            item.text("name"),
                            item.text("reason")));
            table.lines().forEach(shell.terminal()::print);
            shell.terminal().note("Remove them with `muster delete leftovers ID...`, or with --all.");
        }
        return conclude(found, !form.isDocument());
    }

    int remove(List<String> ids, boolean all, boolean dryRun) {
        if (all != ids.isEmpty())
            throw new WrongUsage("Give either the ids that `muster get leftovers` shows, or --all.");
        Document choice = all
                ? Document.EMPTY.with("all", Document.of(true))
                : Document.EMPTY.with(
                        "ids", Document.of(ids.stream().map(Document::of).toList()));
        Document found = api.read(
                dryRun
                        ? Request.get("/leftovers")
                        : Request.write("POST", "/leftovers/remove").withJson(choice));
        found.list("items").stream()
                .filter(item -> dryRun ? all || ids.contains(item.text("id")) : item.flag("removed"))
                .forEach(item -> shell.terminal()
                        .print("%s %s (%s) removed%s"
                                .formatted(
                                        item.text("sort").toLowerCase(Locale.ROOT),
                                        item.text("name"),
                                        item.text("id"),
                                        dryRun ? " (dry run)" : "")));
        return conclude(found, true);
    }

    /** A cloud that could not be searched is no empty one. */
    private int conclude(Document found, boolean forPeople) {
        List<String> warnings = found.texts("warnings");
        warnings.forEach(warning -> shell.terminal().note("error: " + warning));
        if (forPeople && warnings.isEmpty() && found.list("items").isEmpty())
            shell.terminal().note("There are no leftovers.");
        return warnings.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
