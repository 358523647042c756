package dev.muster.service.store;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A server's keys, oldest first. The database says which of them seals, and any of them opens. A rotation only ever adds one,
 * so whatever step a crash interrupts, the file opens the database and all its earlier backups. Threads may share it.
 */
public final class Vault {
    /** Where the keys last, one on each line. Its calls block. */
    public interface Shelf {
        String read() throws IOException;

        /** All or nothing, and durably. */
        void write(String keys) throws IOException;
    }

    private final @Nullable Shelf shelf;
    private volatile List<SealingKey> keys;
    private volatile SealingKey sealing;

    /** In memory only. Throws {@link IllegalArgumentException} unless each line is 64 hexadecimal digits. */
    public Vault(String keys) {
        this(keys, null);
    }

    private Vault(String text, @Nullable Shelf shelf) {
        this.shelf = shelf;
        keys = parse(text);
        sealing = keys.get(keys.size() - 1);
    }

    public static Vault on(Shelf shelf) throws IOException {
        return new Vault(shelf.read(), shelf);
    }

    /** That of the key that seals. */
    String fingerprint() {
        return sealing.fingerprint();
    }

    /** Another for each text. It comes from the oldest key, so no rotation changes it. */
    public String fingerprint(String text) {
        return keys.get(0).digest(text);
    }

    boolean has(String fingerprint) {
        return find(fingerprint).isPresent();
    }

    Optional<SealingKey> find(String fingerprint) {
        return keys.stream()
                .filter(key -> key.fingerprint().equals(fingerprint))
                .findFirst();
    }

    /** Tells whether it has that key, which from now on seals. For one that it lacks it looks at the shelf again, and so blocks. */
    synchronized boolean sealWith(String fingerprint) throws IOException {
        if (!has(fingerprint) && shelf != null) keys = union(keys, parse(shelf.read()));
        find(fingerprint).ifPresent(key -> sealing = key);
        return has(fingerprint);
    }

    /** Blocks. Gives the fingerprint of a new key, which seals nothing yet. */
    String draft() throws IOException {
        SealingKey key = SealingKey.random();
        keep(key.digits());
        return key.fingerprint();
    }

    /** Blocks. Adds those that it lacks, first to the shelf. */
    synchronized void keep(String more) throws IOException {
        List<SealingKey> all = union(shelf == null ? keys : union(keys, parse(shelf.read())), parse(more));
        if (shelf != null) shelf.write(text(all));
        keys = all;
    }

    /** The keys themselves, for another member's {@link #keep}. */
    String reveal() {
        return text(keys);
    }

    String seal(String owner, byte[] plain) {
        return sealing.seal(owner, plain);
    }

    /** Empty if it was sealed with none of these keys, or for another owner, or has been changed. */
    Optional<String> open(String owner, String sealed) {
        return sealing.open(owner, sealed)
                .or(() -> keys.stream()
                        .flatMap(key -> key.open(owner, sealed).stream())
                        .findFirst());
    }

    private static List<SealingKey> parse(String text) {
        return Stream.of(text.strip().split("\\s+", -1)).map(SealingKey::parse).toList();
    }

    private static String text(List<SealingKey> keys) {
        return keys.stream().map(key -> key.digits() + "\n").collect(Collectors.joining());
    }

    private static List<SealingKey> union(List<SealingKey> older, List<SealingKey> newer) {
        var all = new LinkedHashMap<String, SealingKey>();
        Stream.concat(older.stream(), newer.stream()).forEach(key -> all.putIfAbsent(key.fingerprint(), key));
        return List.copyOf(all.values());
    }
}
