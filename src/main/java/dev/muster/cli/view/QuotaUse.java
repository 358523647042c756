package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import dev.muster.model.Resources;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What a namespace uses, and what it may. Its instances count as one more counter. */
record QuotaUse(Resources used, Resources quota) {
    static final String INSTANCES = "instances";

    static QuotaUse of(Document namespace) {
        Resources quota = Figures.counters(namespace.get("spec.quota"));
        return new QuotaUse(
                Figures.counters(namespace.get("status.used")).plus(instances(namespace.number("status.instances"))),
                namespace.has("spec.quota.instances")
                        ? quota.plus(instances(namespace.number("spec.quota.instances")))
                        : quota);
    }

    private static Resources instances(long count) {
        return Resources.of(Map.of(INSTANCES, count));
    }

    /** {@code 1.5/64}, or the use alone where there is no limit. */
    String share(String counter) {
        return Figures.amount(counter, used.get(counter))
                + (quota.has(counter) ? "/" + ClusterRoom.cell(quota, counter) : "");
    }

    /** The limits on storage, devices and elastic IPs. */
    String otherShares() {
        return quota.asMap().keySet().stream()
                .filter(counter ->
                        !Set.of(INSTANCES, Resources.CPU, Resources.MEMORY).contains(counter))
                .map(counter -> counter + "=" + share(counter))
                .collect(Collectors.joining(","));
    }

    Table table() {
        var table = new Table("RESOURCE", "USED", "QUOTA", "LEFT");
        var counters = new LinkedHashSet<>(List.of(INSTANCES, Resources.CPU, Resources.MEMORY));
        counters.addAll(used.plus(quota).asMap().keySet());
        for (String counter : counters)
            table.add(
                    counter,
                    Figures.amount(counter, used.get(counter)),
                    quota.has(counter) ? ClusterRoom.cell(quota, counter) : "no limit",
                    ClusterRoom.cell(quota.minus(used), counter));
        return table;
    }
}
