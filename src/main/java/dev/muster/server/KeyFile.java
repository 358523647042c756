package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import dev.muster.service.store.Vault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The file of a server's encryption keys. If it is a link, the keys stay where that leads. */
record KeyFile(Path path) implements Vault.Shelf {
    /** Makes the first key if there is none. Throws {@link StartFailure}. */
    Vault open() {
        try {
            PrivateFiles.secret(path);
            return Vault.on(this);
        } catch (IOException failure) {
            throw new StartFailure("Cannot use %s: %s.".formatted(path, PrivateFiles.describe(failure)), failure);
        } catch (IllegalArgumentException damaged) {
            throw new StartFailure(
                    "Cannot use %s: %s. Restore it from a backup.".formatted(path, damaged.getMessage()), damaged);
        }
    }

    @Override
    public String read() throws IOException {
        try {
            return Files.readString(path);
        } catch (IOException failure) {
            throw new IOException(PrivateFiles.describe(failure), failure);
        }
    }

    @Override
    public void write(String keys) throws IOException {
        try {
            DurableFiles.store(path.toRealPath(), keys);
        } catch (IOException failure) {
            throw new IOException(PrivateFiles.describe(failure), failure);
        }
    }
}
