package dev.muster.service.store;

import dev.muster.service.store.BackupFormat.Head;
import dev.muster.service.store.BackupFormat.Table;
import java.io.DataInput;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** A backup on disk that was read to its end and found whole. */
public final class BackupFile {
    private final Path path;
    private final Head head;
    private final Map<String, Long> rows;

    private BackupFile(Path path, Head head, Map<String, Long> rows) {
        this.path = path;
        this.head = head;
        this.rows = Map.copyOf(rows);
    }

    /** Throws {@link BackupRefusal} unless it is whole. Its schema may be of any version. */
    public static BackupFile check(Path path) throws IOException {
        try (var frames = new FrameReader(path)) {
            frames.begin();
            Head head = frames.take(BackupFormat.HEAD, Head::read);
            if (head.schema() < 1) throw frames.damaged("it names no schema version");
            var rows = new HashMap<String, Long>();
            while (frames.isAt(BackupFormat.TABLE)) {
                Table table = frames.take(BackupFormat.TABLE, Table::read);
                while (frames.isAt(BackupFormat.ROWS)) frames.take(BackupFormat.ROWS);
                rows.put(table.name(), frames.take(BackupFormat.COUNT, DataInput::readLong));
            }
            frames.end();
            return new BackupFile(path, head, rows);
        }
    }

    /** Whether it was meant as a backup, though it may be damaged. */
    public static boolean resembles(Path path) throws IOException {
        return FrameReader.beginsLikeABackup(path);
    }

    /** Throws {@link BackupRefusal} if a newer Muster wrote it. */
    public void requireKnownSchema() {
        if (head.schema() <= Schema.VERSION) return;
        throw new BackupRefusal(
                "%s has schema version %d, but this Muster knows only up to %d. Restore it with the newer Muster that wrote it."
                        .formatted(path, head.schema(), Schema.VERSION));
    }

    public boolean wasMadeWith(Vault vault) {
        return vault.has(head.keyFingerprint());
    }

    /** Whether a later key has taken the place of the one that it was made with. */
    public boolean isOlderThan(Vault vault) {
        return wasMadeWith(vault) && !head.keyFingerprint().equals(vault.fingerprint());
    }

    public Instant takenAt() {
        return head.takenAt();
    }

    /** How many resources have values that only the key opens. */
    public long secrets() {
        return head.secrets();
    }

    public long resources() {
        return rows.getOrDefault("resources", 0L);
    }

    public long events() {
        return rows.getOrDefault("events", 0L);
    }

    Path path() {
        return path;
    }

    Head head() {
        return head;
    }
}
