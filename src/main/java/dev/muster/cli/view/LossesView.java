package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import java.util.ArrayList;
import java.util.List;

/** The ranking of every single loss, as a table. */
public record LossesView(Document ranking) {
    private static final int LONGEST_LOSS = 60;

    public List<String> lines() {
        var table = new Table(
                "LOSS",
                "SURVIVABLE",
                "CLUSTERS",
                "INSTANCES",
                "MOVED",
                "NO-PLACE",
                "INTERRUPTED",
                "APPLICATIONS",
                "COST");
        List<Document> losses = ranking.list("losses");
        for (Document loss : losses) {
            String name = loss.text("loss");
            table.add(
                    name.length() > LONGEST_LOSS ? name.substring(0, LONGEST_LOSS) + "..." : name,
                    survivable(loss),
                    loss.text("totals.lostClusters"),
                    loss.text("totals.displaced"),
                    loss.text("totals.moved"),
                    loss.text("totals.missing"),
                    loss.text("totals.interrupted"),
                    loss.text("totals.applications"),
                    ImpactView.change(loss.get("cost")));
        }
        var lines = new ArrayList<>(table.lines());
        long more = ranking.number("tried") - losses.size();
        if (more > 0) lines.add(ImpactView.more(more));
        lines.add("");
        if (ranking.number("failing") > 0)
            lines.add("The worst is %s. %s Ask with --lose for the reasons."
                    .formatted(losses.get(0).text("loss"), losses.get(0).text("verdict")));
        lines.add(ranking.text("verdict"));
        return lines;
    }

    private static String survivable(Document loss) {
        if (!loss.flag("complete")) return "unknown";
        return (loss.flag("survivable") ? "yes" : "no") + (loss.flag("failoverHeld") ? ",held" : "");
    }
}
