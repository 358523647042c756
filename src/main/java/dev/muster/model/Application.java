package dev.muster.model;

/** Many parts that are started in order, wired together, scaled and removed as one. Its uid is its id. */
public record Application(
        Metadata metadata,
        ApplicationSpec spec,
        @Default("{}") ApplicationStatus status) implements Resource {
    /** On its workloads, their instances and its Secret, with its name. */
    public static final String LABEL = "muster/application";

    public static final String ALIAS_LABEL = "muster/alias";

    private static final int LONGEST_NAME = 63;

    public Application {
        Require.name("metadata.namespace", metadata.namespace());
        Require.that(
                metadata.name().length() <= LONGEST_NAME,
                "metadata.name",
                "must be at most 63 characters, because the names of its workloads begin with it");
    }

    /** Where the application of that name keeps its key, and what its parts publish. */
    public static Key secretOf(Key application) {
        return new Key(application.namespace(), application.name() + ".metadata");
    }

    public Key workloadOf(String partId) {
        return new Key(metadata.namespace(), metadata.name() + "." + partId);
    }

    public Application withStatus(ApplicationStatus newStatus) {
        return new Application(metadata, spec, newStatus);
    }

    @Override
    public Kind kind() {
        return Kind.APPLICATION;
    }

    @Override
    public Enum<?> phase() {
        return status.phase();
    }

    @Override
    public Application withMetadata(Metadata newMetadata) {
        return new Application(newMetadata, spec, status);
    }
}
