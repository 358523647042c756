package dev.muster.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Components and other groups that start, scale and stop together. */
public record Group(
        Metadata metadata, Spec spec, @Default("{}") DefinitionStatus status) implements Resource {
    /** Its members are named by their definitions. */
    public record Spec(
            @Nullable String description,
            List<String> components,
            List<String> groups,
            @Default("{}") Dependencies dependencies) {
        public Spec {
            Require.that(!components.isEmpty() || !groups.isEmpty(), "", "must have components or groups");
            for (int i = 0; i < components.size(); i++) Require.name("components[" + i + "]", components.get(i));
            for (int i = 0; i < groups.size(); i++) Require.name("groups[" + i + "]", groups.get(i));
            components = List.copyOf(components);
            groups = List.copyOf(groups);
        }
    }

    public Group {
        Require.name("metadata.namespace", metadata.namespace());
    }

    @Override
    public Kind kind() {
        return Kind.GROUP;
    }

    @Override
    public Enum<?> phase() {
        return status.phase();
    }

    @Override
    public Group withMetadata(Metadata newMetadata) {
        return new Group(newMetadata, spec, status);
    }
}
