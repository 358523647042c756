package dev.muster.server;

import dev.muster.agent.disk.DurableFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Objects;

/** The server's directories and secrets, which only their owner can read. */
final class PrivateFiles {
    private PrivateFiles() {}

    /** Makes the directory if need be, closes it to others, and gives its real path. */
    static Path directory(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) Files.createDirectories(directory);
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        return directory.toRealPath();
    }

    /** The secret in the file; a random one is put there if it has none. */
    static String secret(Path file) throws IOException {
        if (Files.exists(file)) {
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
            String kept = Files.readString(file).strip();
            if (!kept.isEmpty()) return kept;
        }
        byte[] random = new byte[32];
        new SecureRandom().nextBytes(random);
        String secret = HexFormat.of().formatHex(random);
        DurableFiles.store(file, secret + "\n");
        return secret;
    }

    /** The JDK's messages for these name the file and leave out what is wrong with it. */
    static String describe(IOException failure) {
        if (failure instanceof AccessDeniedException) return "permission denied on " + failure.getMessage();
        if (failure instanceof NoSuchFileException) return failure.getMessage() + " does not exist";
        if (failure instanceof FileAlreadyExistsException) return failure.getMessage() + " is not a directory";
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
