package dev.muster.model;

/** Names one life of a resource: another made later under the same name has another uid. */
public record Ref(String namespace, String name, String uid) {
    public Key key() {
        return new Key(namespace, name);
    }
}
