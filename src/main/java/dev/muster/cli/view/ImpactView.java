package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import dev.muster.model.Key;
import dev.muster.model.Spelling;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What would follow from a what-if, in words. The verdict comes last, where a terminal leaves it in sight. */
public record ImpactView(Document impact) {
    public List<String> lines() {
        var lines = new ArrayList<String>();
        clusters(lines, "Lost", "lost");
        clusters(lines, "Drained", "drained");
        table(
                lines,
                "Would move:",
                "workloadMoves",
                new Table("WORKLOAD", "FROM", "TO", "INSTANCES"),
                row -> List.of(workload(row), name(row.get("from")), name(row.get("to")), row.text("count")));
        table(
                lines,
                "Would start or stop:",
                "changes",
                new Table("WORKLOAD", "CLUSTER", "START", "STOP"),
                row -> List.of(workload(row), name(row.get("cluster")), row.text("started"), row.text("stopped")));
        list(lines, "Would have no place:", "unplaced", ImpactView::unplaced);
        list(lines, "Would have no ready replica for a while:", "interrupted", ImpactView::name);
        list(lines, "Applications that would stop:", "applications", ImpactView::application);
        list(
                lines,
                "Would be refused:",
                "refused",
                item -> ApplyReport.label(item) + ": " + item.text("problem.detail"));
        if (!lines.isEmpty()) lines.add("");
        Document cost = impact.get("cost");
        if (amount(cost, "before").signum() != 0 || amount(cost, "after").signum() != 0)
            lines.add("Cost for an hour: %s -> %s (%s)"
                    .formatted(
                            amount(cost, "before").toPlainString(),
                            amount(cost, "after").toPlainString(),
                            change(cost)));
        lines.add(impact.text("verdict"));
        return lines;
    }

    static String change(Document cost) {
        BigDecimal change = amount(cost, "change");
        return (change.signum() > 0 ? "+" : "") + change.toPlainString();
    }

    private static BigDecimal amount(Document cost, String field) {
        BigDecimal amount = new BigDecimal(cost.text(field))
                .setScale(4, RoundingMode.HALF_EVEN)
                .stripTrailingZeros();
        return amount.setScale(Math.max(2, amount.scale()), RoundingMode.UNNECESSARY);
    }

    private void clusters(List<String> lines, String title, String list) {
        List<Document> shown = impact.list(list);
        long total = impact.number("totals." + list + "Clusters");
        if (total == 0) return;
        lines.add("%s: %s (%s%s)"
                .formatted(
                        title,
                        Spelling.count(total, "cluster"),
                        shown.stream().map(ImpactView::name).collect(Collectors.joining(", ")),
                        total > shown.size() ? ", ..." : ""));
    }

    private void table(
            List<String> lines, String title, String list, Table table, Function<Document, List<String>> cells) {
        impact.list(list).forEach(row -> table.add(cells.apply(row)));
        section(lines, title, list, table.lines());
    }

    private void list(List<String> lines, String title, String list, Function<Document, String> line) {
        section(lines, title, list, impact.list(list).stream().map(line).toList());
    }

    private void section(List<String> lines, String title, String list, List<String> body) {
        if (body.isEmpty()) return;
        Sections.add(lines, title, body);
        long more = impact.number("totals." + list) - impact.list(list).size();
        if (more > 0) lines.add("  " + more(more));
    }

    static String more(long rows) {
        return "And " + rows + " more; see them with --limit.";
    }

    private static String unplaced(Document row) {
        String head = "%s, %d of %d".formatted(workload(row), row.number("missing"), row.number("wanted"));
        if (row.flag("tolerated")) return head + ": it runs everywhere, and goes on in the other places.";
        return head + (row.has("code") ? " (" + row.text("code") + "): " + row.text("reason") : "");
    }

    private static String application(Document row) {
        List<String> parts = row.texts("stoppedParts");
        return (name(row)
                        + (row.flag("recovers") ? " would be Active again." : " would stay " + row.text("phase") + ".")
                        + (parts.isEmpty() ? "" : " Muster would stop " + String.join(", ", parts) + ".")
                        + " " + row.text("reason"))
                .strip();
    }

    private static String workload(Document row) {
        return new Key(row.text("namespace"), row.text("workload")).toString();
    }

    private static String name(Document row) {
        return new Key(row.text("namespace"), row.text("name")).toString();
    }
}
