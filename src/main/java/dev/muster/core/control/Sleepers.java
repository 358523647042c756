package dev.muster.core.control;

import dev.muster.model.Key;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Workloads that wait for something with a name, such as one cluster's room or a namespace's quota. */
final class Sleepers {
    private final Map<String, Set<Key>> byName = new HashMap<>();

    void add(String name, Key workload) {
        byName.computeIfAbsent(name, key -> new LinkedHashSet<>()).add(workload);
    }

    /** One that no longer waits may be among them, which costs a look and no more. */
    Set<Key> wake(String name) {
        return Objects.requireNonNullElse(byName.remove(name), Set.of());
    }
}
