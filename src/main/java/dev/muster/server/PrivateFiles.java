package dev.muster.server;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.Objects;
import java.util.stream.Stream;

/** Files that only their owner can read, and that a crash leaves whole or absent. */
final class PrivateFiles {
    private PrivateFiles() {}

    /** Makes the directory if need be, closes it to others, and gives its real path. */
    static Path directory(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) Files.createDirectories(directory);
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        return directory.toRealPath();
    }

    static void write(Path file, String content) throws IOException {
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        Files.deleteIfExists(draft);
        Files.createFile(draft, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        Files.writeString(draft, content, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        publish(draft, file);
    }

    /** Renames in one step that survives a power cut. */
    static void publish(Path draft, Path target) throws IOException {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        sync(target.resolveSibling("."));
    }

    static void sync(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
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
        write(file, secret + "\n");
        return secret;
    }

    static void deleteTree(Path root) throws IOException {
        if (!Files.exists(root)) return;
        try (Stream<Path> tree = Files.walk(root)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) Files.deleteIfExists(path);
        }
    }

    /** The JDK's messages for these name the file and leave out what is wrong with it. */
    static String describe(IOException failure) {
        if (failure instanceof AccessDeniedException) return "permission denied on " + failure.getMessage();
        if (failure instanceof NoSuchFileException) return failure.getMessage() + " does not exist";
        if (failure instanceof FileAlreadyExistsException) return failure.getMessage() + " is not a directory";
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
