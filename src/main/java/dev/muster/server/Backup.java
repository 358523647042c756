package dev.muster.server;

import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import dev.muster.service.store.BackupFile;
import dev.muster.service.store.Database;
import dev.muster.service.store.Restore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A whole backup file, and its way into the place where a server will look. Its failures have a message for the operator. */
public final class Backup {
    /**
     * How to restore.
     *
     * @param key a file with the backup's encryption key, if the data directory does not have that
     * @param withoutKey whether to go on though the secrets cannot be opened
     * @param replace whether what the database holds may be lost
     */
    public record Terms(@Nullable Path key, boolean withoutKey, boolean replace) {}

    /** The place is in words, and shows no password. */
    public record Restored(String place, List<String> notes) {}

    private final BackupFile file;

    private Backup(BackupFile file) {
        this.file = file;
    }

    /** Reads it to its end. */
    public static Backup check(Path path) {
        try {
            if (Files.exists(path) && !Files.isRegularFile(path)) throw new IOException("it is not a plain file");
            return new Backup(BackupFile.check(path));
        } catch (IOException failure) {
            throw new StartFailure("Cannot read %s: %s.".formatted(path, PrivateFiles.describe(failure)), failure);
        }
    }

    /** Whether the file was meant as a backup, though it may be damaged. */
    public static boolean resembles(Path path) throws IOException {
        return BackupFile.resembles(path);
    }

    /** What it holds, in words. */
    public String contents() {
        return "%s and %s, as of %s"
                .formatted(
                        Spelling.count(file.resources(), "resource"),
                        Spelling.count(file.events(), "event"),
                        file.takenAt());
    }

    public boolean needsKey() {
        return file.secrets() > 0;
    }

    /** Into the database that a server with these settings and this data directory would use. */
    public Restored restore(Settings settings, Path directory, Terms terms) throws IOException, InterruptedException {
        Database outside = DatabaseStart.outside(settings);
        file.requireKnownSchema();
        RestoredKey key = RestoredKey.find(file, directory, terms);
        if (outside != null && !key.isNew()) {
            Restore.into(outside, file, terms.replace(), key.isAtHand());
            return new Restored(outside.toString(), key.install());
        }
        try (var data = DataDirectory.open(directory);
                var database = new DatabaseStart(outside, data.path().resolve("postgres"))) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(database), "stop"));
            Restore.into(database.await(), file, terms.replace(), key.isAtHand());
            return new Restored(
                    outside != null ? outside.toString() : "the embedded database in " + data.path(), key.install());
        }
    }

    /** The embedded PostgreSQL has a session of its own, so Ctrl-C would leave it running. */
    private static void stop(DatabaseStart database) {
        try {
            database.close();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
