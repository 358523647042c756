package dev.muster.model;

import java.util.List;
import java.util.function.Predicate;

/** What carries a mark in one cloud account. */
public record Holdings(List<Machine> machines, List<PublicAddress> addresses) {
    public static final Holdings NONE = new Holdings(List.of(), List.of());

    public Holdings {
        machines = List.copyOf(machines);
        addresses = List.copyOf(addresses);
    }

    public Holdings only(Predicate<MachineMark> test) {
        return new Holdings(
                machines.stream().filter(machine -> test.test(machine.mark())).toList(),
                addresses.stream().filter(address -> test.test(address.mark())).toList());
    }

    public boolean isEmpty() {
        return machines.isEmpty() && addresses.isEmpty();
    }
}
