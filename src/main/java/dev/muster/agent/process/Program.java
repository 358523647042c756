package dev.muster.agent.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What to run, with its whole environment, and where.
 *
 * @param secret the variables whose values may be on no command line
 */
public record Program(List<String> command, Map<String, String> environment, Path directory, Set<String> secret) {
    /** Linux starts no program with a longer argument or variable. */
    private static final int LONGEST_WORD_BYTES = (128 << 10) - 1;

    public Program {
        command = List.copyOf(command);
        environment = Map.copyOf(environment);
        secret = Set.copyOf(secret);
    }

    public Program(List<String> command, Map<String, String> environment, Path directory) {
        this(command, environment, directory, Set.of());
    }

    @Override
    public String toString() {
        return "a program in " + directory;
    }

    /** Finds what would make the start fail with no more than an exit code, and says it in words. */
    void requireStartable() throws IOException {
        if (Stream.concat(command.stream(), environment.values().stream()).anyMatch(word -> word.indexOf(0) >= 0)) {
            throw new IOException("its command or environment holds a NUL character");
        }
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            if ((variable.getKey() + "=" + variable.getValue()).getBytes(StandardCharsets.UTF_8).length
                    > LONGEST_WORD_BYTES)
                throw new IOException("its variable %s is longer than the 128Ki that a system takes; give it as a file"
                        .formatted(variable.getKey()));
        }
        String name = command.get(0);
        String path = environment.getOrDefault("PATH", "");
        try {
            if (name.contains("/")) {
                Path file = directory.resolve(name).normalize();
                if (!Files.exists(directory.resolve(name))) throw new IOException("there is no file " + file);
                if (!isProgram(directory.resolve(name))) throw new IOException(file + " is not an executable file");
            } else if (Arrays.stream(path.split(":", -1))
                    .noneMatch(folder -> isProgram(directory.resolve(folder).resolve(name)))) {
                throw new IOException("there is no such program on the PATH (%s)".formatted(path));
            }
        } catch (InvalidPathException beyondOurLocale) {
            // The JVM cannot spell this name in its locale, but the system can, so the start itself will tell.
        }
    }

    private static boolean isProgram(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }
}
