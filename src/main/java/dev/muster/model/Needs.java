package dev.muster.model;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The room that one instance reserves.
 *
 * @param flavors alternatives, the best first; an instance takes one of one of them
 */
public record Needs(
        @Nullable Cpu cpu,
        @Nullable Bytes memory,
        @Nullable Long eips,
        Map<String, Bytes> storage,
        Map<String, Long> devices,
        List<String> flavors) {
    public static final Needs NOTHING = new Needs(null, null, null, Map.of(), Map.of(), List.of());

    public Needs {
        var checked = new Capacity(cpu, memory, eips, storage, Map.of(), devices);
        storage = checked.storage();
        devices = checked.devices();
        for (int i = 0; i < flavors.size(); i++) Require.name("flavors[" + i + "]", flavors.get(i));
        Require.that(Set.copyOf(flavors).size() == flavors.size(), "flavors", "must not name a flavor twice");
        flavors = List.copyOf(flavors);
    }

    /** All but the flavor. */
    public Resources counters() {
        boolean plain = eips == null && storage.isEmpty() && devices.isEmpty();
        Resources all = plain && cpu != null && memory != null
                ? Resources.of(cpu.millis(), memory.count())
                : new Capacity(cpu, memory, eips, storage, Map.of(), devices).counters();
        return all.withoutZeros();
    }
}
