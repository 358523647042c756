package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Target;
import dev.muster.cli.terminal.Table;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an apply would do, in words. */
public record PlanView(Document plan) {
    /** Each document that is not unchanged, with its differences; then the instances, and what would wait. */
    public List<String> lines() {
        var lines = new ArrayList<String>();
        for (Document item : new ApplyReport(plan, true).all()) {
            if (item.text("result").equalsIgnoreCase("unchanged")) continue;
            lines.add(ApplyReport.label(item) + " would be " + ApplyReport.result(item) + ApplyReport.reason(item));
            item.list("differences").forEach(difference -> lines.add("  " + difference(difference)));
        }
        addConsequences(lines);
        return lines.isEmpty() ? List.of("Nothing would change.") : lines;
    }

    /** Only what becomes of the workloads, with the reasons for a refusal as part of the answer. */
    public List<String> placements() {
        var lines = new ArrayList<String>();
        for (Document item : plan.list("items")) {
            if (item.has("problem"))
                lines.addAll(Failure.of(item.get("problem")).lines(ApplyReport.label(item) + " would be refused: "));
            else if (isWorkload(item)) lines.add(ApplyReport.label(item) + " " + outlook(item));
        }
        addConsequences(lines);
        return lines;
    }

    public boolean hasWorkload() {
        return plan.list("items").stream().anyMatch(PlanView::isWorkload);
    }

    public String count() {
        return "%s would start and %d would stop. Nothing was stored."
                .formatted(Spelling.count(total("starts"), "instance"), total("stops"));
    }

    private long total(String list) {
        return plan.list(list).stream().mapToLong(row -> row.number("count")).sum();
    }

    private static boolean isWorkload(Document item) {
        return item.text("kind").equals(Spelling.of(Kind.WORKLOAD));
    }

    private String outlook(Document item) {
        if (item.text("result").equalsIgnoreCase("unchanged")) {
            return "is stored like this already: see `muster explain "
                    + new Target(Kind.WORKLOAD, item.text("namespace"), item.text("name")).arguments() + "`.";
        }
        boolean waits =
                plan.list("waiting").stream().anyMatch(row -> workload(row).equals(ApplyReport.label(item)));
        return waits ? "would be taken, and would wait." : "fits.";
    }

    private void addConsequences(List<String> lines) {
        Sections.add(lines, "Instances:", instances().lines());
        Sections.add(
                lines,
                "Would wait:",
                plan.list("waiting").stream()
                        .map(row -> workload(row) + " (" + row.text("code") + "): " + row.text("reason"))
                        .toList());
    }

    private Table instances() {
        Map<Place, Long> starts = counts("starts");
        Map<Place, Long> stops = counts("stops");
        var table = new Table("WORKLOAD", "CLUSTER", "START", "STOP");
        Stream.concat(starts.keySet().stream(), stops.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(Place::workload).thenComparing(Place::cluster))
                .forEach(place -> table.add(
                        place.workload(),
                        place.cluster(),
                        Long.toString(starts.getOrDefault(place, 0L)),
                        Long.toString(stops.getOrDefault(place, 0L))));
        return table;
    }

    private record Place(String workload, String cluster) {}

    private Map<Place, Long> counts(String list) {
        return plan.list(list).stream()
                .collect(Collectors.groupingBy(
                        row -> new Place(
                                new Key(row.text("namespace"), row.text("workload")).toString(),
                                cluster(row, row.text("namespace"))),
                        Collectors.summingLong(row -> row.number("count"))));
    }

    private static String difference(Document difference) {
        String path = difference.text("path") + ": ";
        if (!difference.has("from")) return "+ " + path + difference.text("to");
        if (!difference.has("to")) return "- " + path + difference.text("from");
        return "~ " + path + difference.text("from") + " -> " + difference.text("to");
    }

    private static String workload(Document row) {
        return Target.label("workload", row.text("namespace"), row.text("workload"));
    }

    /** With its namespace when that is not the usual one. */
    static String cluster(Document row, String usualNamespace) {
        String namespace = row.text("clusterNamespace");
        return (namespace.equals(usualNamespace) ? "" : namespace + "/") + row.text("cluster");
    }
}
