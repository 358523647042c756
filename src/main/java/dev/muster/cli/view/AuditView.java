package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Target;
import dev.muster.cli.terminal.Table;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The audit trail as a table. */
public final class AuditView {
    private AuditView() {}

    public static Table table(List<Document> records) {
        var table = new Table("TIME", "BY", "FROM", "WAY", "OPERATION", "TARGET", "OUTCOME");
        for (Document record : records)
            table.add(
                    Instant.parse(record.text("time"))
                            .truncatedTo(ChronoUnit.SECONDS)
                            .toString(),
                    record.text("actor"),
                    record.text("address"),
                    record.text("way"),
                    record.text("operation"),
                    target(record),
                    outcome(record));
        return table;
    }

    private static String target(Document record) {
        String kind = record.text("kind");
        String namespace = record.text("namespace");
        if (kind.isEmpty() && record.has("name")) return record.text("name");
        if (!record.has("name")) return namespace.isEmpty() ? kind : (kind + " in " + namespace).strip();
        return Target.label(kind, kind.equals("Namespace") ? "" : namespace, record.text("name"));
    }

    private static String outcome(Document record) {
        long count = record.number("count");
        return record.text("outcome")
                + (record.has("code") ? ": " + record.text("code") : "")
                + (count > 1 ? ", " + count + " times" : "");
    }
}
