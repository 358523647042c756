package dev.muster.core.application;

import dev.muster.model.InvalidField;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts the members of one scope in order. */
final class StartupOrder {
    private final Map<String, Set<String>> after = new LinkedHashMap<>();
    private final Map<String, Set<String>> behind = new LinkedHashMap<>();

    /** Throws {@link InvalidField}, with the path, if the chains go round in a circle. */
    StartupOrder(String field, Collection<String> members, List<List<String>> chains) {
        members.forEach(member -> after.put(member, new LinkedHashSet<>()));
        for (List<String> chain : chains) {
            for (int i = 1; i < chain.size(); i++)
                after.computeIfAbsent(chain.get(i), member -> new LinkedHashSet<>())
                        .add(chain.get(i - 1));
        }
        after.keySet().forEach(member -> visit(field, member, new ArrayList<>()));
    }

    /** Each after all that it waits for. */
    Set<String> members() {
        return behind.keySet();
    }

    Set<String> after(String member) {
        return Collections.unmodifiableSet(after.getOrDefault(member, Set.of()));
    }

    Set<String> behind(String member) {
        return behind.getOrDefault(member, Set.of());
    }

    /** The trail has those that wait for this member, the nearest first. */
    private void visit(String field, String member, List<String> trail) {
        if (behind.containsKey(member)) return;
        int again = trail.indexOf(member);
        if (again >= 0)
            throw new InvalidField(
                    field, "has a cycle: " + member + " -> " + String.join(" -> ", trail.subList(0, again + 1)));
        trail.add(0, member);
        var all = new HashSet<>(after(member));
        for (String earlier : after(member)) {
            visit(field, earlier, trail);
            all.addAll(behind(earlier));
        }
        trail.remove(0);
        behind.put(member, Set.copyOf(all));
    }
}
