package dev.muster.core.fleet;

import dev.muster.model.Key;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Keys in sorted groups, of which none is empty. */
final class Grouping<G> {
    private final Map<G, Set<Key>> groups = new HashMap<>();

    Set<Key> of(G group) {
        return Collections.unmodifiableSet(groups.getOrDefault(group, Set.of()));
    }

    void add(G group, Key key) {
        groups.computeIfAbsent(group, none -> new TreeSet<>()).add(key);
    }

    void remove(G group, Key key) {
        groups.computeIfPresent(group, (same, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
    }
}
