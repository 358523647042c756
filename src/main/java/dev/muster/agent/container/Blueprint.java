package dev.muster.agent.container;

import dev.muster.model.Resources;
import java.nio.file.Path;
import java.util.List;

/**
 * What a container is made with, but for its image.
 *
 * @param command replaces the image's entry point and arguments, unless it is empty
 * @param args replaces the image's arguments, unless it is empty
 * @param limits of these counters, CPU and memory are applied
 * @param published none in the host's network
 */
public record Blueprint(
        List<String> command,
        List<String> args,
        ContainerVariables variables,
        Resources limits,
        boolean hostNetwork,
        List<Publication> published,
        List<Bind> binds) {
    /** A file or folder of the host, and its absolute path in the container. */
    public record Bind(Path outside, String inside, boolean readOnly) {}

    /** A port of the host that leads to one of the container. */
    public record Publication(int outside, int inside, boolean loopbackOnly) {}

    public Blueprint {
        command = List.copyOf(command);
        args = List.copyOf(args);
        published = List.copyOf(published);
        binds = List.copyOf(binds);
    }
}
