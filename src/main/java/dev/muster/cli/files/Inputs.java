package dev.muster.cli.files;

import dev.muster.cli.client.Failure;
import dev.muster.cli.client.WrongUsage;
import dev.muster.format.Source;
import dev.muster.model.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads what an option such as {@code -f} names: files, folders, and {@code -} for standard input. */
public final class Inputs {
    /** What the server takes in one request. */
    private static final int MOST_BYTES = 64 << 20;

    private static final Pattern DOCUMENT = Pattern.compile("(?is).*\\.(yaml|yml|json)");

    private final List<Source> sources = new ArrayList<>();
    private final Set<Path> seen = new HashSet<>();
    private final boolean mayBeEmpty;
    private int bytes;

    private Inputs(boolean mayBeEmpty) {
        this.mayBeEmpty = mayBeEmpty;
    }

    /** In the order given, and by name within a folder. A file that is reached twice is read once. */
    public static List<Source> read(List<String> arguments, InputStream in) {
        return read(arguments, in, false);
    }

    /** Where a folder may be empty, it counts as an empty file. It must exist all the same. */
    public static List<Source> read(List<String> arguments, InputStream in, boolean mayBeEmpty) {
        if (Collections.frequency(arguments, "-") > 1) throw new WrongUsage("Standard input can be named only once.");
        if (arguments.contains("")) throw new WrongUsage("Name a file, a folder or -, and not an empty word.");
        var inputs = new Inputs(mayBeEmpty);
        for (String argument : arguments) {
            try {
                if (argument.equals("-")) inputs.add("<stdin>", in);
                else inputs.addNamed(Path.of(argument));
            } catch (IOException unreadable) {
                throw cannotRead(argument, unreadable);
            } catch (InvalidPathException unusable) {
                throw new WrongUsage("\"" + argument + "\" is not a file name: " + unusable.getReason() + ".");
            }
        }
        return List.copyOf(inputs.sources);
    }

    private void addNamed(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            addFile(path);
            return;
        }
        Path real = path.toRealPath();
        boolean isNew = seen.stream().noneMatch(known -> known.startsWith(real));
        if (addFolder(path) > 0 || !isNew) return;
        if (mayBeEmpty) sources.add(new Source(path.toString(), new byte[0]));
        else
            throw new Failure(
                    "The folder " + path + " holds no .yaml, .yml or .json file.", "Name the files themselves.");
    }

    /** Hidden entries are left out: they belong to editors and version control. Gives how many files it met. */
    private int addFolder(Path folder) throws IOException {
        if (!seen.add(folder.toRealPath())) return 0;
        List<Path> entries;
        try (Stream<Path> listing = Files.list(folder)) {
            entries = listing.sorted().toList();
        }
        int files = 0;
        for (Path entry : entries) {
            String name = String.valueOf(entry.getFileName());
            if (name.startsWith(".")) continue;
            if (Files.isDirectory(entry)) files += addFolder(entry);
            else if (DOCUMENT.matcher(name).matches()) {
                addFile(entry);
                files++;
            }
        }
        return files;
    }

    private void addFile(Path file) throws IOException {
        // A pipe, as from a shell's <(...), has no real path.
        if (Files.isRegularFile(file) && !seen.add(file.toRealPath())) return;
        try (InputStream content = Files.newInputStream(file)) {
            add(file.toString(), content);
        }
    }

    private void add(String name, InputStream in) throws IOException {
        byte[] content = in.readNBytes(MOST_BYTES - bytes + 1);
        bytes += content.length;
        if (bytes > MOST_BYTES)
            throw new Failure(
                    "With " + name + ", the input is over " + new Bytes(MOST_BYTES) + ".", "Apply it in parts.");
        sources.add(new Source(name, content));
    }

    private static Failure cannotRead(String argument, IOException cause) {
        String file =
                cause instanceof FileSystemException known && known.getFile() != null ? known.getFile() : argument;
        String why = cause instanceof NoSuchFileException
                ? "there is no such file or folder"
                : cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return new Failure("Cannot read " + file + ": " + why + ".", "Nothing was sent. Check the path.");
    }
}
