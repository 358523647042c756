package dev.muster.core.placement;

import dev.muster.model.ClusterSpec;
import dev.muster.model.Key;
import dev.muster.model.Resources;
import dev.muster.model.WorkloadSpec;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The rule about room. Schedulers and the controller both use it, which is why nothing is overcommitted. */
public final class Fit {
    private static final int UNLIMITED = WorkloadSpec.MAX_REPLICAS;

    private Fit() {}

    /** Where one more instance would go: with the first flavor that is left. Unless the cluster says otherwise, nodes take turns, and fill up in order when packing. */
    public static @Nullable Seat seat(Shape shape, Site site) {
        for (Resources need : shape.alternatives()) {
            if (!site.free().covers(need)) continue;
            List<Site.NodeRoom> nodes = site.nodes();
            if (nodes == null) return new Seat(need, null, List.of());
            ClusterSpec.NodeChoice choice = site.cluster().spec().nodeChoice();
            boolean firstFit = choice == null ? shape.placement().pack() : choice == ClusterSpec.NodeChoice.FIRST_FIT;
            int first = firstFit ? 0 : site.instances();
            for (int i = 0; i < nodes.size(); i++) {
                Site.NodeRoom node = nodes.get((first + i) % nodes.size());
                if (timesOnNode(shape, need, shape.hostPorts(), node) > 0)
                    return new Seat(need, node.name(), shape.hostPorts());
            }
        }
        return null;
    }

    /** Whether that exact seat is free. */
    public static boolean isFree(Shape shape, Seat seat, Site site) {
        if (!site.free().covers(seat.resources())) return false;
        return site.nodes() == null
                || site.nodes().stream()
                        .anyMatch(node -> node.name().equals(seat.node())
                                && timesOnNode(shape, seat.resources(), seat.ports(), node) > 0);
    }

    /** How many instances there is room for. */
    public static int count(Shape shape, Site site) {
        Resources need = shape.resources();
        long times = shape.flavors().isEmpty() ? UNLIMITED : Math.min(UNLIMITED, flavorsLeft(shape, site));
        for (int i = 0; i < need.size(); i++)
            times = Math.min(times, site.free().get(need.name(i)) / need.amount(i));
        if (site.nodes() == null) return (int) times;
        long onNodes = 0;
        for (Site.NodeRoom node : site.nodes()) onNodes += timesOnNode(shape, need, shape.hostPorts(), node);
        return (int) Math.min(times, onNodes);
    }

    /** Explains a site that has no seat. */
    static Tally.Miss miss(Shape shape, Site site) {
        Key name = site.cluster().key();
        Resources need = shape.resources();
        Resources lacking = need.minus(site.free()).withoutZeros();
        if (!shape.flavors().isEmpty() && flavorsLeft(shape, site) == 0) {
            String flavors = String.join(" or ", shape.flavors());
            // One that has run out is nearer than one that never had any.
            if (shape.flavors().stream().noneMatch(flavor -> site.limit().get(Resources.FLAVOR + flavor) > 0))
                return new Tally.Miss(name + " does not offer flavor " + flavors, 3);
            return new Tally.Miss(name + " has no flavor " + flavors + " left", lacking.size() == 0 ? 1 : 2);
        }
        if (lacking.size() > 0) return new Tally.Miss(name + " lacks " + lacking, gap(lacking, need));
        return Objects.requireNonNullElse(site.nodes(), List.<Site.NodeRoom>of()).stream()
                .filter(node -> !node.lacks().ruleOut(shape.runKind(), shape.features()))
                .map(node -> need.minus(node.free().leastOf(need)).withoutZeros())
                .min(Comparator.comparingDouble(lack -> gap(lack, need)))
                .map(lack -> new Tally.Miss(
                        name + " has the room, but "
                                + (lack.size() > 0
                                        ? "its best node lacks " + lack
                                        : "no node on which ports " + shape.hostPorts() + " are free"),
                        gap(lack, need)))
                .orElseGet(
                        () -> new Tally.Miss(name + " has no node that is ready, not cordoned and able to run it", 1));
    }

    private static long flavorsLeft(Shape shape, Site site) {
        long left = 0;
        for (String flavor : shape.flavors()) left += site.free().get(Resources.FLAVOR + flavor);
        return left;
    }

    private static double gap(Resources lacking, Resources need) {
        double gap = 0;
        for (int i = 0; i < lacking.size(); i++)
            gap = Math.max(gap, (double) lacking.amount(i) / need.get(lacking.name(i)));
        return gap;
    }

    private static long timesOnNode(Shape shape, Resources need, List<Integer> ports, Site.NodeRoom node) {
        if (node.lacks().ruleOut(shape.runKind(), shape.features())) return 0;
        long times = ports.isEmpty() ? UNLIMITED : Collections.disjoint(ports, node.ports()) ? 1 : 0;
        for (int i = 0; i < need.size(); i++) {
            if (need.amount(i) > 0 && node.free().has(need.name(i)))
                times = Math.min(times, node.free().get(need.name(i)) / need.amount(i));
        }
        return times;
    }
}
