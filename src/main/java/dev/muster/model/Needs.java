package dev.muster.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The room that one instance reserves. */
public record Needs(@Nullable Cpu cpu, @Nullable Bytes memory) {
    public static final Needs NOTHING = new Needs(null, null);

    public Resources counters() {
        return new Capacity(cpu, memory, null, Map.of(), Map.of(), Map.of())
                .counters()
                .withoutZeros();
    }
}
