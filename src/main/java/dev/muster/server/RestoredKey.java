package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.model.Spelling;
import dev.muster.service.store.BackupFile;
import dev.muster.service.store.Vault;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The encryption key that goes with a restored database. A key that it displaces is kept, since older backups need it. */
final class RestoredKey {
    private static final int LONGEST_FILE = 1 << 20;

    private final Path home;
    private final @Nullable String key;
    private final boolean atHand;
    private final List<String> warnings;

    private RestoredKey(Path home, @Nullable String key, boolean atHand, List<String> warnings) {
        this.atHand = atHand;
        this.home = home;
        this.key = key;
        this.warnings = warnings;
    }

    /** Changes nothing. Throws {@link StartFailure} when the backup's secrets would be lost unasked. */
    static RestoredKey find(BackupFile backup, Path directory, Backup.Terms terms) {
        Path home = directory.resolve(DataDirectory.KEY_FILE);
        boolean present = Files.exists(home);
        boolean inPlace = present && fits(backup, read(home));
        if (terms.key() != null) {
            String given = read(terms.key());
            if (fits(backup, given))
                return new RestoredKey(home, inPlace ? null : given, true, outdated(backup, given));
            throw new StartFailure(
                    "%s is not the key of this backup. Give --key the %s of the server that it was taken from. Nothing was changed."
                            .formatted(terms.key(), DataDirectory.KEY_FILE));
        }
        if (inPlace) return new RestoredKey(home, null, true, outdated(backup, read(home)));
        if (backup.secrets() == 0) return new RestoredKey(home, null, false, List.of());
        String sealed = Spelling.count(backup.secrets(), "resource");
        if (terms.withoutKey()) {
            String warning =
                    "warning: The secret values of %s cannot be opened. Apply those Secrets and ProviderConfigs again.";
            return new RestoredKey(home, null, false, List.of(warning.formatted(sealed)));
        }
        throw new StartFailure(
                "The backup has encrypted values of %s, and %s %s. Give --key the %s of the server that it was taken from; if that is lost, add --without-key. Nothing was changed."
                        .formatted(
                                sealed, home, present ? "is another key" : "does not exist", DataDirectory.KEY_FILE));
    }

    private static List<String> outdated(BackupFile backup, String keys) {
        return backup.isOlderThan(new Vault(keys))
                ? List.of(
                        "warning: The backup is from before a rotation, so its key is in use again. Run `muster rotate-encryption-key` once the server runs.")
                : List.of();
    }

    boolean isAtHand() {
        return atHand;
    }

    /** Whether the data directory has yet to get it. */
    boolean isNew() {
        return key != null;
    }

    /** Call it once the database is restored. Gives what the operator should know. */
    List<String> install() {
        if (key == null) return warnings;
        var notes = new ArrayList<>(warnings);
        try {
            if (Files.exists(home)) {
                Path aside = freeName();
                DurableFiles.publish(home, aside);
                notes.add("The key that was there is kept as " + aside + ".");
            }
            DurableFiles.store(home, key + "\n");
        } catch (IOException failure) {
            throw new StartFailure(
                    "The database is restored, but its key is not installed: %s. Copy the key to %s before you start the server."
                            .formatted(PrivateFiles.describe(failure), home),
                    failure);
        }
        notes.add(0, "Installed the key as " + home + ".");
        return notes;
    }

    private Path freeName() {
        for (int number = 1; ; number++) {
            Path aside = home.resolveSibling(DataDirectory.KEY_FILE + ".replaced-" + number);
            if (!Files.exists(aside)) return aside;
        }
    }

    private static boolean fits(BackupFile backup, String key) {
        try {
            return backup.wasMadeWith(new Vault(key));
        } catch (IllegalArgumentException noKeyAtAll) {
            return false;
        }
    }

    private static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(LONGEST_FILE), StandardCharsets.ISO_8859_1).strip();
        } catch (IOException failure) {
            throw new StartFailure(
                    "Cannot read the key %s: %s.".formatted(file, PrivateFiles.describe(failure)), failure);
        }
    }
}
