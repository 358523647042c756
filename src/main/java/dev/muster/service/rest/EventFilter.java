package dev.muster.service.rest;

import dev.muster.bus.StoreBus;
import dev.muster.model.Kind;
import dev.muster.model.Spelling;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Which events a client wants. */
record EventFilter(
        @Nullable Kind kind,
        @Nullable String namespace,
        @Nullable String name) {
    static final EventFilter ALL = new EventFilter(null, null, null);

    static EventFilter of(Query query) {
        String spelled = query.choice("kind");
        Kind kind = Arrays.stream(Kind.values())
                .filter(each -> Spelling.of(each).equals(spelled))
                .findFirst()
                .orElse(null);
        return new EventFilter(kind, query.name("namespace"), query.name("name"));
    }

    StoreBus.EventQuery page(@Nullable Long after, int limit) {
        return new StoreBus.EventQuery(after, limit, kind, namespace, name);
    }
}
