package dev.muster.model;

/** One value of a {@link Secret} in the workload's namespace. */
public record SecretKey(String name, String key) {
    public SecretKey {
        Require.name("name", name);
        Require.name("key", key);
    }

    /** {@code NAME/KEY}, by which an {@link Assignment} holds its value. */
    public String path() {
        return name + "/" + key;
    }
}
