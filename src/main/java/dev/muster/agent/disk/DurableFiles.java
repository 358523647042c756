package dev.muster.agent.disk;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Files that only their owner can read, and that a crash leaves whole or absent. The server keeps its own this way too. */
public final class DurableFiles {
    private DurableFiles() {}

    static Path makeFolder(Path folder) throws IOException {
        if (Files.isDirectory(folder)) return folder;
        return Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    public static void makeFolderOf(Path file) throws IOException {
        makeFolder(Objects.requireNonNull(file.getParent()));
    }

    /** The mode is as for {@code chmod}. */
    static void setMode(Path path, int mode) throws IOException {
        var letters = new StringBuilder();
        for (int bit = 8; bit >= 0; bit--) letters.append((mode >> bit & 1) == 0 ? '-' : "xwr".charAt(bit % 3));
        Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(letters.toString()));
    }

    /** In place of whatever is there, for a file that nobody is reading. It is private until it is whole. */
    public static void put(Path file, String text, int mode) throws IOException {
        makeFolderOf(file);
        deleteTree(file);
        try (FileChannel channel = open(file, StandardOpenOption.CREATE_NEW)) {
            write(channel, text);
        }
        setMode(file, mode);
    }

    /** Like {@link #note}, for a file that everybody who gets into its folder may read. */
    static void share(Path file, String text) throws IOException {
        put(draftOf(file), text, 0644);
        Files.move(draftOf(file), file, StandardCopyOption.ATOMIC_MOVE);
    }

    /** Also the draft that a crash may have left. */
    static void delete(Path file) throws IOException {
        Files.deleteIfExists(draftOf(file));
        Files.deleteIfExists(file);
    }

    static FileChannel open(Path file, OpenOption... more) throws IOException {
        var options = new HashSet<OpenOption>(List.of(more));
        options.addAll(List.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE));
        return FileChannel.open(
                file, options, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** All or nothing, even across a loss of power. */
    public static void store(Path file, String text) throws IOException {
        replace(file, text, true);
        flushFolderOf(file);
    }

    /** All or nothing across a crash of the agent. After a loss of power the file may be older, or empty. */
    static void note(Path file, String text) throws IOException {
        replace(file, text, false);
    }

    static void append(Path file, String text) throws IOException {
        try (FileChannel channel = open(file, StandardOpenOption.APPEND)) {
            write(channel, text);
            channel.force(false);
        }
    }

    /** Renames in one step that survives a loss of power. */
    public static void publish(Path draft, Path target) throws IOException {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        flushFolderOf(target);
    }

    public static void flush(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }

    static void flushFolderOf(Path file) throws IOException {
        flush(file.resolveSibling("."));
    }

    /** Follows no links, and gets into folders that a program made read-only. */
    public static void deleteTree(Path root) throws IOException {
        if (!Files.exists(root, LinkOption.NOFOLLOW_LINKS)) return;
        Files.walkFileTree(root, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) throws IOException {
                if (!Files.isWritable(folder))
                    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
                Files.delete(file);
                return FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) throws IOException {
                Files.delete(folder);
                return FileVisitResult.CONTINUE;
            }
        });
    }

    private static void replace(Path file, String text, boolean flush) throws IOException {
        Path draft = draftOf(file);
        // One that is left over would keep its mode.
        Files.deleteIfExists(draft);
        try (FileChannel channel = open(draft, StandardOpenOption.CREATE_NEW)) {
            write(channel, text);
            if (flush) channel.force(true);
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    }

    private static Path draftOf(Path file) {
        return file.resolveSibling(file.getFileName() + ".new");
    }

    private static void write(FileChannel channel, String text) throws IOException {
        ByteBuffer bytes = StandardCharsets.UTF_8.encode(text);
        while (bytes.hasRemaining()) channel.write(bytes);
    }
}
