package dev.muster.agent;

import dev.muster.agent.container.Blueprint;
import dev.muster.model.Expose;
import dev.muster.model.Readiness;
import dev.muster.model.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * A container's ports, inside and on the host. Inside, a numbered port has its number, and any other has the number
 * that was picked on the host.
 */
record ContainerPorts(Run run, boolean hostNetwork) {
    /** Takes the name of no port of the workload, since those start with a letter. */
    private static final String FOR_CHECKS = "(readiness)";

    /** A published port is always picked, so that two instances never clash. */
    List<Ports.Wish> wishes() {
        if (hostNetwork) return Ports.Wish.of(run.ports());
        var wishes = new ArrayList<Ports.Wish>();
        run.ports().forEach(port -> wishes.add(new Ports.Wish(port.name(), null)));
        undeclared().ifPresent(number -> wishes.add(new Ports.Wish(FOR_CHECKS, null)));
        return wishes;
    }

    /** By name, given those of the host. */
    Map<String, Integer> inside(Map<String, Integer> outside) {
        var inside = new HashMap<>(outside);
        for (Run.Port port : run.ports()) {
            if (port.port() != null) inside.put(port.name(), port.port());
        }
        undeclared().ifPresent(number -> inside.put(FOR_CHECKS, number));
        return inside;
    }

    List<Blueprint.Publication> published(Map<String, Integer> outside) {
        if (hostNetwork) return List.of();
        return wishes().stream().map(wish -> publication(wish.name(), outside)).toList();
    }

    /** The way to the port that a readiness check names, by its name or by its number inside. */
    Blueprint.Publication checked(String nameOrNumber, Map<String, Integer> outside) {
        return publication(declared(nameOrNumber).map(Run.Port::name).orElse(FOR_CHECKS), outside);
    }

    private Blueprint.Publication publication(String name, Map<String, Integer> outside) {
        int inside = Objects.requireNonNull(inside(outside).get(name));
        return new Blueprint.Publication(outside.getOrDefault(name, inside), inside, isUnexposed(name));
    }

    private boolean isUnexposed(String name) {
        return run.ports().stream().noneMatch(port -> port.name().equals(name) && port.expose() != Expose.NONE);
    }

    /** The port of the readiness check, if it is none of the workload's. */
    private Optional<Integer> undeclared() {
        Readiness readiness = run.readiness();
        if (readiness == null) return Optional.empty();
        return Optional.ofNullable(readiness.http())
                .map(Readiness.Http::port)
                .or(() -> Optional.ofNullable(readiness.tcp()).map(Readiness.Tcp::port))
                .filter(port -> declared(port).isEmpty())
                .map(Integer::valueOf);
    }

    private Optional<Run.Port> declared(String nameOrNumber) {
        return run.ports().stream()
                .filter(port -> port.name().equals(nameOrNumber)
                        || (port.port() != null && port.port().toString().equals(nameOrNumber)))
                .findFirst();
    }
}
