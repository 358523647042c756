package dev.muster.agent;

import dev.muster.model.Endpoint;
import dev.muster.model.Expose;
import dev.muster.model.Run;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The hosts in this node's endpoints: that for its own cluster, and that for the public. */
record Addresses(String inCluster, String outside) {
    /** The local address is the one from which the agent reaches Muster. */
    static Addresses of(AgentOptions options, String local) {
        String inCluster = Objects.requireNonNullElse(options.hosts().inCluster(), local);
        return new Addresses(
                inCluster, Objects.requireNonNullElse(options.hosts().outside(), inCluster));
    }

    /** Of those that are exposed, and have a number on the host by now. */
    List<Endpoint> endpoints(List<Run.Port> ports, Map<String, Integer> numbers) {
        return ports.stream()
                .filter(port -> port.expose() != Expose.NONE && numbers.containsKey(port.name()))
                .map(port -> new Endpoint(
                        port.name(),
                        port.expose() == Expose.PUBLIC ? outside : inCluster,
                        numbers.getOrDefault(port.name(), 0)))
                .toList();
    }
}
