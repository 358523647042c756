package dev.muster.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a cloud account may have, and has.
 *
 * @param total CPU, memory, public addresses and storage; one of the first three that is absent has no known limit
 * @param used by everybody, Muster too
 * @param machinesLeft absent if their number has no known limit
 * @param publicAddresses whether this cloud gives any
 * @param identity the same for all credentials that lead to this quota
 */
public record Stock(
        @Default("{}") Resources total,
        @Default("{}") Resources used,
        @Nullable Long machinesLeft,
        List<Flavor> flavors,
        boolean publicAddresses,
        @Nullable String identity) {
    public Stock {
        flavors = List.copyOf(flavors);
    }

    public Optional<Flavor> flavor(String nameOrId) {
        return flavors.stream()
                .filter(flavor -> flavor.name().equals(nameOrId))
                .findFirst()
                .or(() -> flavors.stream()
                        .filter(flavor -> flavor.id().equals(nameOrId))
                        .findFirst());
    }
}
