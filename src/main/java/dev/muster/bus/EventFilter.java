package dev.muster.bus;

import dev.muster.model.Kind;
import dev.muster.model.Purview;
import org.jspecify.annotations.Nullable;

/** Which events a client wants, of those that it may see. */
public record EventFilter(
        @Nullable Kind kind,
        @Nullable String namespace,
        @Nullable String name,
        Purview purview) {
    public static final EventFilter ALL = new EventFilter(null, null, null, Purview.ALL);

    public StoreBus.EventQuery page(@Nullable Long after, int limit) {
        return new StoreBus.EventQuery(after, limit, kind, namespace, name, purview);
    }
}
