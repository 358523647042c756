package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.model.Autoscale;
import dev.muster.model.Resources;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** A workload's autoscaling, in words. All are empty for one that has none. */
final class AutoscaleView {
    private AutoscaleView() {}

    /** {@code 2-10}. */
    static String range(Document workload) {
        Document terms = workload.get("spec.autoscale");
        return terms.isObject() ? Math.max(1, terms.number("min")) + "-" + terms.number("max") : "";
    }

    static String terms(Document workload) {
        Document terms = workload.get("spec.autoscale");
        if (!terms.isObject()) return "";
        var targets = new ArrayList<String>();
        for (String measured : List.of(Resources.CPU, Resources.MEMORY)) {
            if (terms.has(measured)) targets.add(measured + " " + plain(terms.get(measured)) + "%");
        }
        if (terms.has(Autoscale.REQUESTS)) targets.add(Autoscale.REQUESTS + " " + plain(terms.get(Autoscale.REQUESTS)));
        new TreeMap<>(terms.get("metrics").fields())
                .forEach((metric, target) -> targets.add(metric + " " + plain(target)));
        return "%s replicas, aiming at %s for each; down after %s"
                .formatted(range(workload), String.join(", ", targets), terms.text("scaleDownAfter"));
    }

    private static String plain(Document number) {
        return new BigDecimal(number.text()).stripTrailingZeros().toPlainString();
    }
}
