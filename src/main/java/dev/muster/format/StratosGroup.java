package dev.muster.format;

import dev.muster.model.DefinitionStatus;
import dev.muster.model.Dependencies;
import dev.muster.model.Group;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Require;
import dev.muster.model.Resource;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A cartridge group of Stratos. One within it that has members is a definition too; one with only a name refers to one. */
record StratosGroup(
        String name,
        @Nullable String description,
        List<String> cartridges,
        List<StratosGroup> groups,
        @Nullable StratosDependencies dependencies) {
    StratosGroup {
        Require.name("name", name);
        for (int i = 0; i < cartridges.size(); i++) Require.name("cartridges[" + i + "]", cartridges.get(i));
    }

    /** Adds the groups within it, and then itself. */
    void define(String namespace, StratosNotes notes, List<Resource> defined) {
        if (cartridges.isEmpty() && groups.isEmpty()) {
            notes.error("cartridges", "must name a cartridge, unless there are groups");
            return;
        }
        for (int i = 0; i < groups.size(); i++) {
            if (!groups.get(i).isReference()) groups.get(i).define(namespace, notes.at("groups", i), defined);
        }
        var spec = new Group.Spec(
                description,
                cartridges,
                groups.stream().map(StratosGroup::name).toList(),
                dependencies == null ? Dependencies.NONE : dependencies.toDependencies(notes.at("dependencies")));
        defined.add(new Group(Metadata.of(new Key(namespace, name), Map.of()), spec, new DefinitionStatus()));
    }

    private boolean isReference() {
        return cartridges.isEmpty() && groups.isEmpty() && dependencies == null;
    }
}
