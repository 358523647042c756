package dev.muster.model;

import org.jspecify.annotations.Nullable;

/** Names a resource among those of its kind. */
public record Key(String namespace, String name) implements Comparable<Key> {
    public static final String DEFAULT_NAMESPACE = "default";
    public static final String NO_NAMESPACE = "";

    /** Of a kind that has no namespace. */
    public static Key global(String name) {
        return new Key(NO_NAMESPACE, name);
    }

    /** How a remedy names it to a command: {@code web}, or {@code web -n shop}. */
    public String arguments() {
        return needsNoNamespace() ? name : name + " -n " + namespace;
    }

    private boolean needsNoNamespace() {
        return namespace.equals(DEFAULT_NAMESPACE) || namespace.equals(NO_NAMESPACE);
    }

    // Written out: keys are looked up all the time, and a record's own methods are slow under the quick compiler.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key that && name.equals(that.name) && namespace.equals(that.namespace);
    }

    @Override
    public int hashCode() {
        return 31 * namespace.hashCode() + name.hashCode();
    }

    @Override
    public int compareTo(Key other) {
        int byNamespace = namespace.compareTo(other.namespace);
        return byNamespace != 0 ? byNamespace : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return needsNoNamespace() ? name : namespace + "/" + name;
    }
}
