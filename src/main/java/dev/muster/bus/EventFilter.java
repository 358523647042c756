package dev.muster.bus;

import dev.muster.model.Kind;
import org.jspecify.annotations.Nullable;

/** Which events a client wants. */
public record EventFilter(
        @Nullable Kind kind,
        @Nullable String namespace,
        @Nullable String name) {
    public static final EventFilter ALL = new EventFilter(null, null, null);

    public StoreBus.EventQuery page(@Nullable Long after, int limit) {
        return new StoreBus.EventQuery(after, limit, kind, namespace, name);
    }
}
