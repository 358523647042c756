package dev.muster.model;

/** Names a resource among those of its kind. */
public record Key(String namespace, String name) implements Comparable<Key> {
    public static final String DEFAULT_NAMESPACE = "default";

    @Override
    public int compareTo(Key other) {
        int byNamespace = namespace.compareTo(other.namespace);
        return byNamespace != 0 ? byNamespace : name.compareTo(other.name);
    }

    @Override
    public String toString() {
        return namespace.equals(DEFAULT_NAMESPACE) ? name : namespace + "/" + name;
    }
}
