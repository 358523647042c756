package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import dev.muster.model.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** The fleet at a glance. */
public final class SummaryView {
    private SummaryView() {}

    public static List<String> lines(Document summary) {
        var table = new Table("KIND", "TOTAL", "PHASES");
        for (Kind kind : Kind.values()) {
            if (!kind.namespaced() && !summary.has(kind.plural())) continue;
            Document counts = summary.get(kind.plural());
            List<String> phases = counts.fields().keySet().stream()
                    .sorted(Comparator.comparingLong(counts::number)
                            .reversed()
                            .thenComparing(Comparator.naturalOrder()))
                    .toList();
            table.add(
                    kind.plural(),
                    Long.toString(total(summary, kind)),
                    phases.stream()
                            .map(phase -> counts.number(phase) + " " + phase)
                            .collect(Collectors.joining(", ")));
        }
        var lines = new ArrayList<>(table.lines());
        if (summary.flag("failover.held")) lines.addAll(List.of("", failover(summary)));
        return lines;
    }

    public static long total(Document summary, Kind kind) {
        Document counts = summary.get(kind.plural());
        return counts.fields().keySet().stream().mapToLong(counts::number).sum();
    }

    public static String failover(Document summary) {
        if (!summary.flag("failover.held"))
            return "Failover is not held: the instances of a cluster that is out are replaced.";
        String reason = summary.text("failover.reason");
        return reason.startsWith("Failover is held") ? reason : ("Failover is held. " + reason).strip();
    }
}
