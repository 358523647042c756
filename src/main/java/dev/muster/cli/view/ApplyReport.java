package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import dev.muster.cli.client.Target;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The answer to an apply, in words. */
public record ApplyReport(Document applied, boolean dryRun) {
    private static final String REFUSED = "refused";
    private static final int MOST_NAMED = 3;

    /** One for each document, and then for each leftover. */
    public List<String> results() {
        return all().stream()
                .map(item -> label(item) + " " + result(item) + (dryRun ? " (dry run)" : "") + reason(item))
                .toList();
    }

    /** Whether the fleet differs from the documents. What is kept on purpose does not count. */
    public boolean showsDrift() {
        return all().stream().anyMatch(item -> !Set.of("unchanged", "kept").contains(result(item)));
    }

    /** A warning that many documents share is given once. */
    public List<String> warnings() {
        var subjects = new LinkedHashMap<String, List<String>>();
        for (Document item : all()) {
            for (String warning : item.texts("warnings"))
                subjects.computeIfAbsent(warning, key -> new ArrayList<>()).add(label(item));
        }
        var lines = new ArrayList<String>();
        applied.texts("warnings").stream().distinct().forEach(warning -> lines.add("warning: " + warning));
        subjects.forEach((warning, labels) -> lines.add("warning: " + fold(labels) + ": " + warning));
        return lines;
    }

    private static String fold(List<String> labels) {
        return labels.size() <= MOST_NAMED
                ? String.join(", ", labels)
                : labels.get(0) + " and " + (labels.size() - 1) + " more";
    }

    /** The cause and the remedy of each refusal; one that many documents share is given once. */
    public List<String> refusals() {
        var byProblem = new LinkedHashMap<String, List<Document>>();
        for (Document item : applied.list("items")) {
            if (result(item).equals(REFUSED))
                byProblem
                        .computeIfAbsent(item.get("problem").json(), key -> new ArrayList<>())
                        .add(item);
        }
        return byProblem.values().stream()
                .flatMap(items -> Failure.of(items.get(0).get("problem"))
                        .lines("error: "
                                + fold(items.stream().map(ApplyReport::label).toList()) + ": ")
                        .stream())
                .toList();
    }

    public String count() {
        return tally() + (dryRun ? ". This was a dry run: nothing was stored." : ".");
    }

    /** {@code 3 documents: 2 created, 1 changed; 1 pruned}. */
    public String tally() {
        List<Document> items = applied.list("items");
        List<Document> leftovers = applied.list("leftovers");
        return Spelling.count(items.size(), "document")
                + (items.isEmpty() ? "" : ": " + counted(items))
                + (leftovers.isEmpty() ? "" : "; " + counted(leftovers));
    }

    private static String counted(List<Document> items) {
        var counts = new LinkedHashMap<String, Integer>();
        items.forEach(item -> counts.merge(result(item), 1, Integer::sum));
        return counts.entrySet().stream()
                .map(count -> count.getValue() + " " + count.getKey())
                .collect(Collectors.joining(", "));
    }

    public List<Target> pruned() {
        return targets("leftovers", "pruned"::equals);
    }

    public List<Target> taken() {
        return targets("items", result -> !result.equals(REFUSED));
    }

    public List<Target> changed() {
        return targets("items", "changed"::equals);
    }

    private List<Target> targets(String list, Predicate<String> results) {
        return applied.list(list).stream()
                .filter(item -> results.test(result(item)))
                .flatMap(item -> Target.ofItem(item).stream())
                .toList();
    }

    List<Document> all() {
        return Stream.concat(applied.list("items").stream(), applied.list("leftovers").stream())
                .toList();
    }

    static String reason(Document item) {
        return item.has("reason") ? ": " + item.text("reason") : "";
    }

    static String result(Document item) {
        return item.text("result").toLowerCase(Locale.ROOT);
    }

    static String label(Document item) {
        return Target.label(item.text("kind"), item.text("namespace"), item.text("name"));
    }
}
