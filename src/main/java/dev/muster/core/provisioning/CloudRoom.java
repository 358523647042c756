package dev.muster.core.provisioning;

import dev.muster.model.Bytes;
import dev.muster.model.Feature;
import dev.muster.model.Flavor;
import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.Provision;
import dev.muster.model.Require;
import dev.muster.model.Resources;
import dev.muster.model.Room;
import dev.muster.model.RunKind;
import dev.muster.model.Stock;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a cloud's stock means for placement, and for a cluster that is to be built. */
public final class CloudRoom {
    /** Stands for a limit that the cloud does not have or does not tell. Its own refusal is then the limit. */
    private static final Resources UNLIMITED = Resources.of(100_000_000, 400_000 * Bytes.GIB);

    private static final long MOST_OF_A_KIND = 10_000;
    private static final List<Feature> SUPPORTED = List.of(Feature.SECRETS, Feature.FILES, Feature.EXPOSE);

    private CloudRoom() {}

    /** A machine may be larger than what its instance reserves. The difference counts as the use of others. */
    public static Room of(Stock stock, Holdings ours) {
        Resources reserved = ours.machines().stream()
                .filter(machine -> machine.state() != Machine.State.FAILED)
                .map(machine -> machine.mark().reserved())
                .reduce(Resources.NONE, Resources::plus);
        Resources total = total(stock);
        Resources free = total.minus(stock.used());
        Map<String, Long> counters = total.asMap();
        for (Flavor flavor : stock.flavors()) {
            if (!Require.isName(flavor.name())) continue;
            long more = Math.min(MOST_OF_A_KIND, Objects.requireNonNullElse(stock.machinesLeft(), MOST_OF_A_KIND));
            for (String counter : List.of(Resources.CPU, Resources.MEMORY))
                more = Math.min(
                        more, free.get(counter) / Math.max(1, flavor.size().get(counter)));
            String counter = Resources.FLAVOR + flavor.name();
            counters.put(counter, Math.min(MOST_OF_A_KIND, reserved.get(counter) + more));
        }
        // With no machine left to make, the cores that are left are of no use.
        Resources used = Objects.equals(stock.machinesLeft(), 0L)
                ? stock.used().plus(Resources.of(free.get(Resources.CPU), free.get(Resources.MEMORY)))
                : stock.used();
        return new Room(
                Resources.of(counters),
                used.minus(reserved).withoutZeros(),
                List.of(),
                List.of(RunKind.VM),
                stock.identity(),
                SUPPORTED);
    }

    /** The one that was reserved, or else the smallest that has the CPU and memory. */
    public static Optional<Flavor> flavorFor(Stock stock, Resources reserved) {
        for (String counter : reserved.asMap().keySet()) {
            if (counter.startsWith(Resources.FLAVOR)) return stock.flavor(counter.substring(Resources.FLAVOR.length()));
        }
        Resources need = Resources.of(reserved.get(Resources.CPU), reserved.get(Resources.MEMORY));
        return stock.flavors().stream()
                .filter(flavor -> flavor.automatic() && flavor.size().covers(need))
                .min(Comparator.<Flavor>comparingLong(flavor -> flavor.size().get(Resources.CPU))
                        .thenComparingLong(flavor -> flavor.size().get(Resources.MEMORY)));
    }

    /** Why that cluster cannot be built from this stock. */
    public static Optional<String> obstacle(Stock stock, Provision spec) {
        Resources need = Resources.of(Map.of(Resources.EIPS, stock.publicAddresses() ? (long) spec.masters() : 0));
        for (int i = 0; i < spec.masters() + spec.workers(); i++) {
            String name = spec.flavorOf(i < spec.masters());
            Optional<Flavor> flavor = stock.flavor(name);
            if (flavor.isEmpty()) return Optional.of(noSuchFlavor(stock, name));
            need = need.plus(flavor.get().size());
        }
        Resources lacking = need.minus(total(stock).minus(stock.used())).withoutZeros();
        if (lacking.size() > 0)
            return Optional.of(
                    "The cluster needs %s, and the cloud's quota lacks %s.".formatted(need.withoutZeros(), lacking));
        Long left = stock.machinesLeft();
        return left != null && left < spec.masters() + spec.workers()
                ? Optional.of("The cluster needs %d machines, and the cloud's quota has %d left."
                        .formatted(spec.masters() + spec.workers(), left))
                : Optional.empty();
    }

    public static boolean hasRoomFor(Stock stock, Collection<Resources> machines) {
        return machines.size() <= Objects.requireNonNullElse(stock.machinesLeft(), MOST_OF_A_KIND)
                && total(stock).minus(stock.used()).covers(machines.stream().reduce(Resources.NONE, Resources::plus));
    }

    public static String noSuchFlavor(Stock stock, String name) {
        return "The cloud has no flavor %s. It has: %s%s."
                .formatted(
                        name,
                        stock.flavors().stream().limit(20).map(Flavor::name).collect(Collectors.joining(", ")),
                        stock.flavors().size() > 20 ? " and more" : "");
    }

    private static Resources total(Stock stock) {
        return stock.total()
                .leastOf(UNLIMITED)
                .leastOf(Resources.of(Map.of(Resources.EIPS, stock.publicAddresses() ? MOST_OF_A_KIND : 0)));
    }
}
