package dev.muster.model;

/** Something that the API serves. One read from a user's document has an empty uid and a status made of defaults. */
public sealed interface Resource
        permits Namespace,
                Scheduler,
                Token,
                ProviderConfig,
                Secret,
                Cluster,
                Component,
                Group,
                Workload,
                Application,
                Volume,
                Instance {
    String API_VERSION = "muster/v1";

    Kind kind();

    Metadata metadata();

    Record spec();

    Record status();

    Enum<?> phase();

    Resource withMetadata(Metadata metadata);

    default Key key() {
        return new Key(metadata().namespace(), metadata().name());
    }

    default String uid() {
        return metadata().uid();
    }

    default Ref ref() {
        return new Ref(metadata().namespace(), metadata().name(), uid());
    }
}
