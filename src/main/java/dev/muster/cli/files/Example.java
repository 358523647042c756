package dev.muster.cli.files;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One file of the folder {@code examples}, which the build puts in the jar.
 *
 * @param name its path within that folder
 */
public record Example(String name, String text) {
    private static final String LANDMARK = "/dev/muster/examples/README.md";
    private static final Map<PosixFilePermission, PosixFilePermission> READER_TO_RUNNER = Map.of(
            PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_EXECUTE,
            PosixFilePermission.GROUP_READ, PosixFilePermission.GROUP_EXECUTE,
            PosixFilePermission.OTHERS_READ, PosixFilePermission.OTHERS_EXECUTE);

    /** In the order of their names. */
    public static List<Example> all() throws IOException {
        URL landmark = Objects.requireNonNull(Example.class.getResource(LANDMARK), "The jar has no examples.");
        URI place = URI.create(landmark.toString());
        if (!landmark.getProtocol().equals("jar")) return beside(Path.of(place));
        try (FileSystem jar = FileSystems.newFileSystem(place, Map.of())) {
            return beside(jar.getPath(LANDMARK));
        }
    }

    private static List<Example> beside(Path landmark) throws IOException {
        Path folder = Objects.requireNonNull(landmark.getParent());
        var examples = new ArrayList<Example>();
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path file : tree.filter(Files::isRegularFile).sorted().toList())
                examples.add(new Example(folder.relativize(file).toString(), Files.readString(file)));
        }
        return examples;
    }

    /** False if something has its name there already, which is then left as it is. */
    public boolean writeInto(Path folder) throws IOException {
        Path file = folder.resolve(name);
        Path parent = Objects.requireNonNull(file.getParent());
        if (!Files.isDirectory(parent)) Files.createDirectories(parent);
        try {
            Files.createFile(file);
        } catch (FileAlreadyExistsException taken) {
            return false;
        }
        try {
            Files.writeString(file, text);
            // A jar keeps no modes.
            if (text.startsWith("#!")) letReadersRun(file);
        } catch (IOException failure) {
            // The next run would take half a file for the user's own.
            Files.deleteIfExists(file);
            throw failure;
        }
        return true;
    }

    private static void letReadersRun(Path file) throws IOException {
        Set<PosixFilePermission> mode = EnumSet.noneOf(PosixFilePermission.class);
        for (PosixFilePermission given : Files.getPosixFilePermissions(file)) {
            mode.add(given);
            mode.add(READER_TO_RUNNER.getOrDefault(given, given));
        }
        Files.setPosixFilePermissions(file, mode);
    }
}
