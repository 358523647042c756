package dev.muster.provider;

import dev.muster.model.Run;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/** The ports of a pod or a VM. It has an address of its own, so any number is free but those of its other ports. */
public final class PortNumbers {
    private static final int FIRST_PICKED = 20_000;

    private final Map<String, Integer> byName = new HashMap<>();

    public PortNumbers(List<Run.Port> ports) {
        Iterator<Integer> free = IntStream.iterate(FIRST_PICKED, number -> number + 1)
                .filter(number -> ports.stream().noneMatch(port -> Objects.equals(port.port(), number)))
                .iterator();
        ports.forEach(port -> byName.put(port.name(), port.port() != null ? port.port() : free.next()));
    }

    /** Takes a name or a number. */
    public int of(String port) {
        Integer named = byName.get(port);
        return named != null ? named : Integer.parseInt(port);
    }
}
