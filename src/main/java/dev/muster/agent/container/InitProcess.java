package dev.muster.agent.container;

import dev.muster.agent.process.ProcessId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The first process of a container, seen from the host through {@code /proc}. */
public record InitProcess(ProcessId id) {
    private static final String LISTEN = "0A";
    private static final Pattern LOOPBACK = Pattern.compile("(.{6}7F|0{24}01000000):.*");

    /** Empty where the engine's pids are not this host's, as when it runs in a virtual machine. */
    public static Optional<InitProcess> of(Container.State state) {
        boolean ours = Stream.of("cgroup", "mountinfo")
                .anyMatch(file -> anyLine(state.pid(), file, line -> line.contains(state.id())));
        return ours ? ProcessId.of(state.pid()).map(InitProcess::new) : Optional.empty();
    }

    /** Whether something in its network takes connections from outside on that port. */
    public boolean listensOn(int port) {
        String suffix = ":%04X".formatted(port);
        return Stream.of("net/tcp", "net/tcp6")
                .anyMatch(file -> anyLine(id.pid(), file, line -> {
                    String[] fields = line.strip().split(" +", 5);
                    return fields.length == 5
                            && fields[3].equals(LISTEN)
                            && fields[1].endsWith(suffix)
                            && !LOOPBACK.matcher(fields[1]).matches();
                }));
    }

    private static boolean anyLine(long pid, String file, Predicate<String> wanted) {
        try (var reader = Files.newBufferedReader(Path.of("/proc/" + pid, file), StandardCharsets.ISO_8859_1)) {
            return reader.lines().anyMatch(wanted);
        } catch (IOException | UncheckedIOException gone) {
            return false;
        }
    }
}
