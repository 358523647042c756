package dev.muster.model;

/** A service that applications can share the definition of. */
public record Component(
        Metadata metadata,
        ComponentSpec spec,
        @Default("{}") DefinitionStatus status) implements Resource {
    public Component {
        Require.name("metadata.namespace", metadata.namespace());
    }

    @Override
    public Kind kind() {
        return Kind.COMPONENT;
    }

    @Override
    public Enum<?> phase() {
        return status.phase();
    }

    @Override
    public Component withMetadata(Metadata newMetadata) {
        return new Component(newMetadata, spec, status);
    }
}
