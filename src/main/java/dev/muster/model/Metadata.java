package dev.muster.model;

import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What every resource has. The server owns the last four components.
 *
 * @param generation counts the changes of the spec
 * @param revision the revision of the event feed when the resource was last written
 */
public record Metadata(
        String name,
        @Default(Key.DEFAULT_NAMESPACE) String namespace,
        Map<String, String> labels,
        Map<String, String> annotations,
        @Default("") String uid,
        @Default("0") long generation,
        @Default("0") long revision,
        @Nullable Instant createdAt) {
    public Metadata {
        Require.name("name", name);
        if (!namespace.equals(Key.NO_NAMESPACE)) Require.name("namespace", namespace);
        Require.labels("labels", labels);
        labels = Map.copyOf(labels);
        annotations = Map.copyOf(annotations);
    }

    public static Metadata of(Key key, Map<String, String> labels) {
        return of(key, labels, Map.of());
    }

    public static Metadata of(Key key, Map<String, String> labels, Map<String, String> annotations) {
        return new Metadata(key.name(), key.namespace(), labels, annotations, "", 0, 0, null);
    }

    public Metadata created(String newUid, Instant now) {
        return new Metadata(name, namespace, labels, annotations, newUid, 1, 0, now);
    }

    /** Takes what a user may change from {@code wanted}. */
    public Metadata changedTo(Metadata wanted, boolean specChanged) {
        return new Metadata(
                name,
                namespace,
                wanted.labels,
                wanted.annotations,
                uid,
                specChanged ? generation + 1 : generation,
                revision,
                createdAt);
    }

    /** For the kinds that have none. A reader may have filled in the default, which is dropped. */
    Metadata withoutNamespace() {
        if (namespace.equals(Key.NO_NAMESPACE)) return this;
        Require.that(
                namespace.equals(Key.DEFAULT_NAMESPACE),
                "metadata.namespace",
                "must be left out, because this kind is in no namespace");
        return new Metadata(name, Key.NO_NAMESPACE, labels, annotations, uid, generation, revision, createdAt);
    }

    public Metadata withLabels(Map<String, String> newLabels) {
        return new Metadata(name, namespace, newLabels, annotations, uid, generation, revision, createdAt);
    }

    public Metadata withRevision(long newRevision) {
        return new Metadata(name, namespace, labels, annotations, uid, generation, newRevision, createdAt);
    }

    public boolean equalsButForRevision(Metadata other) {
        return uid.equals(other.uid)
                && name.equals(other.name)
                && namespace.equals(other.namespace)
                && generation == other.generation
                && Objects.equals(createdAt, other.createdAt)
                && sameLabelsAndAnnotations(other);
    }

    public boolean sameLabelsAndAnnotations(Metadata other) {
        return labels.equals(other.labels) && annotations.equals(other.annotations);
    }
}
