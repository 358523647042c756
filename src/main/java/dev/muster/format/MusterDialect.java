package dev.muster.format;

import dev.muster.model.Kind;
import dev.muster.model.Manifest;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Muster's own documents. It takes whatever no other dialect recognizes, so its errors say what is missing. */
final class MusterDialect implements Dialect {
    private static final List<String> TOP = List.of("apiVersion", "kind", "metadata", "spec", "status");
    private static final List<String> SERVER_OWNED = List.of("uid", "generation", "revision", "createdAt");

    @Override
    public boolean recognizes(Node.Fields document) {
        return true;
    }

    @Override
    public List<Manifest> read(Node.Fields document, String namespace, Findings findings) {
        Node.Fields body = document.copy();
        Node version = take(body, "apiVersion", findings);
        Node named = take(body, "kind", findings);
        // The line that broke may be the one that named another system's format.
        if (version == null && findings.isDoubting()) return List.of();
        if (version == null)
            findings.error(document.place(), "apiVersion", "is required; write " + Resource.API_VERSION);
        else if (!(version instanceof Node.Text text && text.text().strip().equalsIgnoreCase(Resource.API_VERSION))) {
            String was = version instanceof Node.Text other ? Wording.quoted(other.text()) : version.shape();
            findings.error(version.place(), "apiVersion", "must be " + Resource.API_VERSION + "; was " + was);
            // The fields of some other system's document would only bury this error.
            if (!was.toLowerCase(Locale.ROOT).matches("\"(muster.*|v1)\"")) return List.of();
        }
        if (named == null) {
            findings.error(
                    document.place(),
                    "kind",
                    "is required; write Cluster, Workload, Application, Component, Group, Secret, ProviderConfig, Scheduler or Namespace");
            return List.of();
        }
        Kind kind = (Kind) Codecs.of(Kind.class).readAt("kind", named, Codec.Author.USER, findings);
        if (kind == null) return List.of();
        body.entries().remove("status");
        if (!SecretText.check(kind, body, findings)) return List.of();
        if (body.get("metadata") instanceof Node.Fields given) {
            Node.Fields metadata = given.copy();
            SERVER_OWNED.forEach(metadata.entries()::remove);
            if (kind.namespaced()) fill(metadata, "namespace", namespace);
            else refuseNamespace(metadata, kind, findings);
            body.put("metadata", metadata);
        }
        return Dialect.one(Codecs.read(body, kind.type(), Codec.Author.USER, findings), findings);
    }

    /** Empty text is how the stored form, and a generated client, say that there is none. */
    private static void refuseNamespace(Node.Fields metadata, Kind kind, Findings findings) {
        Node given = metadata.get("namespace");
        metadata.entries().remove("namespace");
        if (given == null || (given instanceof Node.Text text && text.text().isEmpty())) return;
        findings.error(
                given.place(),
                "metadata.namespace",
                "must be left out, because a " + Spelling.of(kind) + " is in no namespace");
    }

    /** Adds what a route says and the document leaves out. */
    static Node.Fields completed(Node.Fields document, Kind kind, @Nullable String name) {
        Node.Fields whole = document.copy();
        fill(whole, "apiVersion", Resource.API_VERSION);
        fill(whole, "kind", Spelling.of(kind));
        if (whole.get("metadata") == null) whole.put("metadata", Node.Fields.empty(document.place()));
        if (name != null && whole.get("metadata") instanceof Node.Fields given) {
            Node.Fields metadata = given.copy();
            fill(metadata, "name", name);
            whole.put("metadata", metadata);
        }
        return whole;
    }

    private static void fill(Node.Fields fields, String key, String value) {
        if (fields.get(key) == null) fields.put(key, new Node.Text(value, true, fields.place()));
    }

    /** Removes a key of the header. A misspelt one is an error, and is used so that the rest can be checked. */
    private static @Nullable Node take(Node.Fields body, String key, Findings findings) {
        Node value = body.get(key);
        body.entries().remove(key);
        for (String other : List.copyOf(body.entries().keySet())) {
            if (TOP.contains(other) || Wording.meant(other, List.of(key)).isEmpty()) continue;
            Node.Entry entry = Objects.requireNonNull(body.entries().remove(other));
            findings.sureError(entry.place(), other, "is not a known field; did you mean " + key + "?");
            return value == null ? entry.value() : value;
        }
        return value;
    }
}
