package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.model.Spelling;
import java.util.Comparator;
import java.util.stream.Collectors;

/** What keeps instances off a cluster: its cordons, drains and taints. */
public final class CordonView {
    private CordonView() {}

    /** {@code 2 of 5 gone. Waiting for 3 instances ...} */
    public static String progress(Document cluster) {
        long total = cluster.number("status.drain.total");
        return "%d of %s gone. %s"
                .formatted(
                        total - cluster.number("status.drain.remaining"),
                        Spelling.count(total, "instance"),
                        cluster.text("status.drain.waitingFor"))
                .strip();
    }

    /** For a table: {@code cordoned}, {@code draining(2/5)}, {@code node-1:drained}. */
    static String brief(Document cluster) {
        return cluster.list("status.cordons").stream()
                .map(cordon -> (cordon.has("node") ? cordon.text("node") + ":" : "") + state(cluster, cordon))
                .collect(Collectors.joining(","));
    }

    /** Empty for a node that takes instances. The cordon of the whole cluster covers each. */
    static String ofNode(Document cluster, String node) {
        return cluster.list("status.cordons").stream()
                .filter(cordon -> !cordon.has("node") || cordon.text("node").equals(node))
                .max(Comparator.comparing(cordon -> cordon.flag("draining")))
                .map(cordon -> state(cluster, cordon))
                .orElse("");
    }

    private static String state(Document cluster, Document cordon) {
        if (!cordon.flag("draining")) return "cordoned";
        long total = cluster.number("status.drain.total");
        long remaining = cluster.number("status.drain.remaining");
        return remaining == 0 ? "drained" : "draining(" + (total - remaining) + "/" + total + ")";
    }

    /** {@code gpu=a100:noSchedule}. */
    static String taints(Document cluster) {
        return cluster.list("spec.taints").stream()
                .map(taint -> taint.text("key")
                        + (taint.text("value").isEmpty() ? "" : "=" + taint.text("value"))
                        + (taint.has("effect") ? ":" + taint.text("effect") : ""))
                .collect(Collectors.joining(","));
    }
}
