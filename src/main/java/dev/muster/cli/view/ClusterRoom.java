package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Table;
import dev.muster.model.Resources;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;

/** What a cluster has, and how much of it is taken. */
record ClusterRoom(Resources declared, Resources reported, Resources others, Resources reserved) {
    static ClusterRoom of(Document cluster) {
        return of(cluster, Figures::counters);
    }

    /** For a list, which must not pay for reading the counters that it does not show. It is CPU or memory. */
    static String share(Document cluster, String counter) {
        return of(cluster, capacity -> Figures.counter(capacity, counter)).share(counter);
    }

    private static ClusterRoom of(Document cluster, Function<Document, Resources> reader) {
        return new ClusterRoom(
                reader.apply(cluster.get("spec.capacity")),
                reader.apply(cluster.get("status.room.total")),
                reader.apply(cluster.get("status.room.usedByOthers")),
                reader.apply(cluster.get("status.allocated")));
    }

    private Resources limit() {
        return declared.leastOf(reported.minus(others));
    }

    /** What Muster has reserved, out of what it may: {@code 1.5/64}. */
    private String share(String counter) {
        Resources limit = limit();
        return limit.has(counter)
                ? Figures.amount(counter, reserved.get(counter)) + "/" + Figures.amount(counter, limit.get(counter))
                : "";
    }

    Table table() {
        var table = new Table("RESOURCE", "DECLARED", "REPORTED", "USED BY OTHERS", "RESERVED", "FREE");
        Resources free = limit().minus(reserved);
        var counters = new LinkedHashSet<>(List.of(Resources.CPU, Resources.MEMORY));
        counters.addAll(free.asMap().keySet());
        for (String counter : counters) {
            if (!free.has(counter)) continue;
            table.add(
                    counter,
                    cell(declared, counter),
                    cell(reported, counter),
                    cell(others.withoutZeros(), counter),
                    Figures.amount(counter, reserved.get(counter)),
                    cell(free, counter));
        }
        return table;
    }

    static String cell(Resources counters, String counter) {
        return counters.has(counter) ? Figures.amount(counter, counters.get(counter)) : "";
    }
}
