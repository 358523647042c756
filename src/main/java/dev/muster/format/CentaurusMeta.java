package dev.muster.format;

import dev.muster.model.Default;
import dev.muster.model.Key;
import dev.muster.model.Metadata;
import dev.muster.model.Require;
import java.util.Map;

/** The metadata of a Centaurus document. An empty namespace stands for none. */
record CentaurusMeta(
        String name, @Default("") String namespace, Map<String, String> labels, Map<String, String> annotations) {
    CentaurusMeta {
        Require.name("name", name);
        if (!namespace.isEmpty()) Require.name("namespace", namespace);
        Require.labels("labels", labels);
    }

    String namespaceOr(String fallback) {
        return namespace.isEmpty() ? fallback : namespace;
    }

    Metadata in(String chosenNamespace) {
        return Metadata.of(new Key(chosenNamespace, name), labels, annotations);
    }
}
