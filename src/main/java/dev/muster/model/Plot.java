package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** A {@link Volume} as a cluster knows it: the name under which it keeps one replica's data, and the node that has them. */
public record Plot(String namespace, String name, @Nullable String node) {
    public Plot {
        Require.name("namespace", namespace);
        Require.name("name", name);
    }

    public Key key() {
        return new Key(namespace, name);
    }
}
