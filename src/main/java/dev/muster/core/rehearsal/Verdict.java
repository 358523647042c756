package dev.muster.core.rehearsal;

import dev.muster.model.Impact;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.List;

/**
 * Whether the work would come through without anybody's help.
 *
 * @param workloads those that would be short, and are not tolerated
 * @param applications those that would stay down
 */
record Verdict(Impact.Totals totals, int workloads, int applications, boolean held, boolean complete) {
    boolean survivable() {
        return complete && harms().isEmpty();
    }

    String words() {
        if (!complete) return "Unknown: working this out took too long, so only its beginning is shown.";
        if (!survivable())
            return "Not survivable: " + (held ? "failover would be held, " : "") + String.join(", and ", harms()) + ".";
        return "Survivable: " + (totals.moved() == 0 ? "nothing" : Spelling.count(totals.moved(), "instance"))
                + " would move.";
    }

    private List<String> harms() {
        var harms = new ArrayList<String>();
        if (workloads > 0)
            harms.add("%s of %s would have no place"
                    .formatted(Spelling.count(totals.missing(), "replica"), Spelling.count(workloads, "workload")));
        if (applications > 0) harms.add(Spelling.count(applications, "application") + " would stay down");
        if (totals.refused() > 0) harms.add(Spelling.count(totals.refused(), "document") + " would be refused");
        return harms;
    }
}
