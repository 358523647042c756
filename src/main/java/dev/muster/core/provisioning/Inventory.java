package dev.muster.core.provisioning;

import dev.muster.model.Holdings;
import dev.muster.model.Machine;
import dev.muster.model.PublicAddress;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One listing of a cloud, by the uid in each mark. A uid may have duplicates, of which one is the best to keep. */
record Inventory(Map<String, List<Machine>> machines, Map<String, List<PublicAddress>> addresses) {
    static final Inventory EMPTY = new Inventory(Map.of(), Map.of());

    static Inventory of(Holdings holdings) {
        return new Inventory(
                holdings.machines().stream()
                        .collect(Collectors.groupingBy(
                                machine -> machine.mark().uid(), LinkedHashMap::new, Collectors.toList())),
                holdings.addresses().stream()
                        .collect(Collectors.groupingBy(
                                address -> address.mark().uid(), LinkedHashMap::new, Collectors.toList())));
    }

    boolean isEmpty() {
        return machines.isEmpty() && addresses.isEmpty();
    }

    List<Machine> machinesOf(String uid) {
        return machines.getOrDefault(uid, List.of());
    }

    List<PublicAddress> addressesOf(String uid) {
        return addresses.getOrDefault(uid, List.of());
    }

    @Nullable
    Machine bestMachine(Lot lot) {
        return machinesOf(lot.uid).stream()
                .filter(machine -> machine.state() != Machine.State.DELETING && !lot.deleted.contains(machine.id()))
                .min(Comparator.comparing(
                                (Machine machine) -> !(lot.made && machine.id().equals(lot.kept)))
                        .thenComparing(Machine::state)
                        .thenComparing(Machine::id))
                .orElse(null);
    }

    @Nullable
    PublicAddress bestAddress(Lot lot) {
        return unreleased(lot)
                .min(Comparator.comparing(
                                (PublicAddress address) -> !address.id().equals(lot.kept))
                        .thenComparing(address -> address.machineId() == null)
                        .thenComparing(PublicAddress::id))
                .orElse(null);
    }

    /** The address of that lot which leads to the machine. */
    @Nullable
    PublicAddress attached(Lot address, Machine machine) {
        return unreleased(address)
                .filter(each -> machine.id().equals(each.machineId()))
                .findFirst()
                .orElse(null);
    }

    boolean hasAddress(Machine machine) {
        return addresses.values().stream()
                .flatMap(List::stream)
                .anyMatch(address -> machine.id().equals(address.machineId()));
    }

    Stream<Machine> behind(PublicAddress address) {
        return machines.values().stream()
                .flatMap(List::stream)
                .filter(machine -> machine.id().equals(address.machineId()));
    }

    private Stream<PublicAddress> unreleased(Lot lot) {
        return addressesOf(lot.uid).stream().filter(address -> !lot.deleted.contains(address.id()));
    }
}
