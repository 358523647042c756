package dev.muster.agent;

import java.util.List;

/**
 * How an agent runs containers.
 *
 * @param engines programs to try, the best first: names on the PATH, or paths
 * @param hostNetwork whether containers use the host's network, like processes, instead of having their ports published
 */
public record ContainerOptions(List<String> engines, boolean hostNetwork) {
    public static final ContainerOptions NONE = new ContainerOptions(List.of(), false);
    public static final List<String> USUAL_ENGINES = List.of("podman", "docker");

    public ContainerOptions {
        engines = List.copyOf(engines);
    }
}
