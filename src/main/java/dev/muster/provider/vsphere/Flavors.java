package dev.muster.provider.vsphere;

import dev.muster.model.Bytes;
import dev.muster.model.CloudSpec;
import dev.muster.model.Flavor;
import dev.muster.model.Resources;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** vSphere has no sizes of its own, so they are the account's, or else these. */
final class Flavors {
    private static final Map<String, Resources> BUILT_IN = Map.of(
            "small", Resources.of(1000, 2 * Bytes.GIB),
            "medium", Resources.of(2000, 4 * Bytes.GIB),
            "large", Resources.of(4000, 8 * Bytes.GIB),
            "m1.tiny", Resources.of(1000, 512 * Bytes.MIB),
            "m1.small", Resources.of(1000, 2 * Bytes.GIB),
            "m1.medium", Resources.of(2000, 4 * Bytes.GIB),
            "m1.large", Resources.of(4000, 8 * Bytes.GIB),
            "m1.xlarge", Resources.of(8000, 16 * Bytes.GIB));

    private Flavors() {}

    static List<Flavor> of(CloudSpec spec) {
        return new TreeMap<>(spec.flavors().isEmpty() ? BUILT_IN : spec.flavors())
                .entrySet().stream()
                        .map(size -> new Flavor(size.getKey(), size.getKey(), size.getValue(), true))
                        .toList();
    }
}
