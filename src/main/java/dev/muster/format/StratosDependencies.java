package dev.muster.format;

import dev.muster.model.Dependencies;
import dev.muster.model.Require;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The dependencies of a group or an application, in all the spellings that Stratos 4.1 had. */
record StratosDependencies(
        List<Node> startupOrders,
        List<Node> scalingDependents,
        List<Node> scalingDependants,
        Dependencies.@Nullable Termination terminationBehaviour,
        Dependencies.@Nullable Termination terminationBehavior) {
    private record Listed(List<String> aliases) {}

    StratosDependencies {
        Require.that(
                terminationBehaviour == null || terminationBehavior == null,
                "terminationBehavior",
                "is given twice, also as terminationBehaviour; keep one");
    }

    Dependencies toDependencies(StratosNotes notes) {
        List<Dependencies.Aliases> orders = lists("startupOrders", startupOrders, notes);
        var dependents = new ArrayList<>(lists("scalingDependents", scalingDependents, notes));
        dependents.addAll(lists("scalingDependants", scalingDependants, notes));
        return new Dependencies(
                orders,
                dependents,
                terminationBehaviour != null
                        ? terminationBehaviour
                        : Objects.requireNonNullElse(terminationBehavior, Dependencies.Termination.TERMINATE_NONE));
    }

    private static List<Dependencies.Aliases> lists(String field, List<Node> entries, StratosNotes owner) {
        var lists = new ArrayList<Dependencies.Aliases>();
        for (int i = 0; i < entries.size(); i++) {
            StratosNotes notes = owner.at(field, i);
            List<String> aliases = aliases(entries.get(i), notes);
            if (aliases.size() == 1)
                notes.warn(
                        "", "has one alias, and so ties nothing together; put those that belong together in one entry");
            if (!aliases.isEmpty()) lists.add(new Dependencies.Aliases(aliases));
        }
        return lists;
    }

    /** An entry is {@code {"aliases": ["a", "b"]}}, {@code ["a", "b"]} or {@code "a,b"}. */
    private static List<String> aliases(Node entry, StratosNotes notes) {
        Node.Fields fields = entry instanceof Node.Fields given ? given : Node.Fields.empty(entry.place());
        if (!(entry instanceof Node.Fields)) fields.put("aliases", entry);
        Listed listed = notes.read(fields, Listed.class);
        if (listed == null) return List.of();
        return listed.aliases().stream()
                .flatMap(text -> Stream.of(text.split(",", -1)))
                .map(String::strip)
                .filter(alias -> !alias.isEmpty())
                .toList();
    }
}
