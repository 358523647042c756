package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import dev.muster.model.Spelling;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Why an instance is where it is, or where a workload's next one would go. */
public final class ExplanationView {
    private ExplanationView() {}

    /** The namespace is the subject's: only clusters of another are shown with theirs. */
    public static List<String> lines(Document explanation, String namespace) {
        var lines = new ArrayList<>(List.of(explanation.text("summary")));
        List<Document> candidates = explanation.list("candidates");
        if (!candidates.isEmpty()) {
            Sections.add(
                    lines,
                    "Candidates, the best first:",
                    candidates(candidates, namespace).lines());
            lines.add(
                    "  SCORE is the mean of the FOR columns, weighted by placement.prefer; higher is better. FITS counts instances.");
        }
        var ruledOut = new Table("FILTER", "REMOVED");
        for (Document filter : explanation.list("ruledOut"))
            ruledOut.add(
                    filter.text("filter"),
                    Spelling.count(filter.number("clusters"), "cluster") + " " + filter.text("reason"));
        Sections.add(lines, "Ruled out:", ruledOut.lines());
        if (explanation.has("nearestMiss"))
            lines.addAll(List.of("", "Nearest miss: " + explanation.text("nearestMiss")));
        return lines;
    }

    private static Table candidates(List<Document> candidates, String namespace) {
        var table = new Table(
                "CLUSTER",
                "TIER",
                "PRICE",
                "DISTANCE",
                "FITS",
                "SCORE",
                "FOR PRICE",
                "FOR DISTANCE",
                "FOR ROOM",
                "FOR BALANCE");
        // Without a price or a distance anywhere, that part is the same for all and decides nothing.
        boolean priced = candidates.stream().anyMatch(candidate -> candidate.has("price"));
        boolean located = candidates.stream().anyMatch(candidate -> candidate.has("distanceKm"));
        for (Document candidate : candidates)
            table.add(
                    PlanView.cluster(candidate, namespace) + (candidate.flag("current") ? " (here)" : ""),
                    candidate.has("tier") ? Long.toString(candidate.number("tier") + 1) : "",
                    candidate.has("price")
                            ? new BigDecimal(candidate.text("price"))
                                    .stripTrailingZeros()
                                    .toPlainString()
                            : "",
                    candidate.has("distanceKm") ? rounded(candidate, "distanceKm", 0) + " km" : "",
                    candidate.text("fits"),
                    rounded(candidate, "score", 3),
                    priced ? rounded(candidate, "parts.price", 3) : "",
                    located ? rounded(candidate, "parts.distance", 3) : "",
                    rounded(candidate, "parts.room", 3),
                    rounded(candidate, "parts.balance", 3));
        return table;
    }

    private static String rounded(Document candidate, String path, int decimals) {
        return candidate.has(path)
                ? new BigDecimal(candidate.text(path))
                        .setScale(decimals, RoundingMode.HALF_UP)
                        .toPlainString()
                : "";
    }
}
