package dev.muster.model;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The document form of {@link Resources}. */
public record Capacity(
        @Nullable Cpu cpu,
        @Nullable Bytes memory,
        @Nullable Long eips,
        Map<String, Bytes> storage,
        Map<String, Long> flavors,
        Map<String, Long> devices) {
    private static final long MOST = 1_000_000_000_000L;

    public Capacity {
        if (eips != null) Require.between("eips", eips, 0, MOST);
        storage.keySet().forEach(type -> Require.name("storage", type));
        requireCounts("flavors", flavors);
        requireCounts("devices", devices);
        storage = Map.copyOf(storage);
        flavors = Map.copyOf(flavors);
        devices = Map.copyOf(devices);
    }

    public static Capacity of(Resources resources) {
        var storage = new HashMap<String, Bytes>();
        group(resources, Resources.STORAGE).forEach((type, count) -> storage.put(type, new Bytes(count)));
        return new Capacity(
                resources.has(Resources.CPU) ? new Cpu(resources.get(Resources.CPU)) : null,
                resources.has(Resources.MEMORY) ? new Bytes(resources.get(Resources.MEMORY)) : null,
                resources.has(Resources.EIPS) ? Long.valueOf(resources.get(Resources.EIPS)) : null,
                storage,
                group(resources, Resources.FLAVOR),
                group(resources, Resources.DEVICE));
    }

    public Resources counters() {
        var counters = new HashMap<String, Long>();
        if (cpu != null) counters.put(Resources.CPU, cpu.millis());
        if (memory != null) counters.put(Resources.MEMORY, memory.count());
        if (eips != null) counters.put(Resources.EIPS, eips);
        storage.forEach((type, size) -> counters.put(Resources.STORAGE + type, size.count()));
        flavors.forEach((flavor, count) -> counters.put(Resources.FLAVOR + flavor, count));
        devices.forEach((device, count) -> counters.put(Resources.DEVICE + device, count));
        return Resources.of(counters);
    }

    private static Map<String, Long> group(Resources resources, String prefix) {
        var group = new HashMap<String, Long>();
        for (int i = 0; i < resources.size(); i++) {
            if (resources.name(i).startsWith(prefix))
                group.put(resources.name(i).substring(prefix.length()), resources.amount(i));
        }
        return group;
    }

    private static void requireCounts(String field, Map<String, Long> counts) {
        counts.forEach((name, count) -> {
            Require.name(field, name);
            Require.between(field + "." + name, count, 0, MOST);
        });
    }
}
