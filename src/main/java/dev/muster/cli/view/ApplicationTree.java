package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The parts of an application as a tree, each with its state, replicas, clusters and wait. */
public final class ApplicationTree {
    private static final int MOST_CLUSTERS = 5;

    private final Document application;
    private final Map<String, List<Document>> children;
    private final Map<String, String> replicas = new HashMap<>();
    private final Map<String, SortedMap<String, Integer>> clusters = new HashMap<>();

    public ApplicationTree(Document application) {
        this.application = application;
        children =
                application.list("status.parts").stream().collect(Collectors.groupingBy(part -> part.text("parent")));
    }

    public void addWorkload(Document workload) {
        replicas.put(
                workload.text("metadata.name"),
                JobView.isJob(workload)
                        ? JobView.brief(workload) + " done"
                        : workload.number("status.ready") + "/" + workload.number("status.wanted"));
    }

    /** One that is lost has been replaced, so its cluster no longer counts. */
    public void addInstance(Document instance) {
        if (instance.text("status.phase").equals("Lost")) return;
        clusters.computeIfAbsent(instance.text("spec.workload"), workload -> new TreeMap<>())
                .merge(instance.text("spec.cluster"), 1, Integer::sum);
    }

    public List<String> lines(Instant now) {
        var table = new Table("PART", "STATE", "FOR", "READY", "CLUSTERS", "WAIT");
        table.add(application.text("metadata.name"), application.text("status.phase"), "", "", "", "");
        addChildren(table, "", "", now);
        return table.lines();
    }

    private void addChildren(Table table, String parent, String indent, Instant now) {
        List<Document> parts = children.getOrDefault(parent, List.of());
        for (int i = 0; i < parts.size(); i++) {
            Document part = parts.get(i);
            boolean last = i == parts.size() - 1;
            table.add(
                    indent + (last ? "└─ " : "├─ ") + part.text("id"),
                    part.text("phase") + (part.flag("leaving") ? ", leaving" : ""),
                    Figures.age(part.text("since"), now),
                    ready(part),
                    places(part),
                    // A group's reason repeats that of one of its components.
                    isComponent(part) ? part.text("reason") : "");
            if (!isComponent(part)) addChildren(table, part.text("id"), indent + (last ? "   " : "│  "), now);
        }
    }

    private String ready(Document part) {
        return isComponent(part)
                ? replicas.getOrDefault(part.text("workload"), "")
                : active(children.getOrDefault(part.text("id"), List.of()));
    }

    private String places(Document part) {
        if (isComponent(part) && !part.has("workload")) return "(external)";
        SortedMap<String, Integer> counts = clusters.getOrDefault(part.text("workload"), new TreeMap<>());
        return counts.entrySet().stream()
                        .limit(MOST_CLUSTERS)
                        .map(count -> count.getKey() + (count.getValue() > 1 ? " (" + count.getValue() + ")" : ""))
                        .collect(Collectors.joining(", "))
                + (counts.size() > MOST_CLUSTERS ? " and " + (counts.size() - MOST_CLUSTERS) + " more" : "");
    }

    public static boolean isComponent(Document part) {
        return part.text("kind").equals("Component");
    }

    /** {@code 2/3}: how many of its components are active. */
    static String activeComponents(Document application) {
        return active(application.list("status.parts").stream()
                .filter(ApplicationTree::isComponent)
                .toList());
    }

    private static String active(List<Document> parts) {
        return parts.stream()
                        .filter(part -> part.text("phase").equals("Active"))
                        .count() + "/" + parts.size();
    }
}
