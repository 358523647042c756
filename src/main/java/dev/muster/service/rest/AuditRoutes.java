package dev.muster.service.rest;

import dev.muster.bus.AuditBus;
import dev.muster.bus.KeyBus;
import dev.muster.format.Json;
import dev.muster.format.Times;
import dev.muster.model.AuditRecord;
import dev.muster.model.InvalidField;
import dev.muster.model.Kind;
import dev.muster.model.Origin;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the audit trail, and rotates the encryption key. */
record AuditRoutes(Vertx vertx, Backend backend, Bodies bodies) {
    /** PostgreSQL holds no year far beyond these. */
    private static final Instant EARLIEST = Instant.parse("0001-01-01T00:00:00Z");

    private static final Instant LATEST = Instant.parse("9999-12-31T23:59:59Z");

    Map<String, Call.Handler> byId() {
        return Map.of("listAudit", this::list, "rotateEncryptionKey", this::rotate);
    }

    private Future<?> list(Call call) {
        Query query = call.query();
        var wanted = new AuditBus.Query(
                call.principal().hasEveryNamespace()
                        ? null
                        : Set.copyOf(call.principal().namespaces()),
                query.text("actor"),
                constant(query, "way", Origin.Way.values()),
                query.text("address"),
                query.text("operation"),
                constant(query, "kind", Kind.values()),
                query.name("namespace"),
                query.name("name"),
                constant(query, "outcome", AuditRecord.Result.values()),
                time(query, "since"),
                time(query, "until"),
                query.count("limit"),
                query.text("cursor"));
        return backend.read(AuditBus.LIST, wanted)
                .compose(page -> vertx.executeBlocking(() -> Json.showBytes(page), false))
                .compose(json -> call.answer().bytes(200, Answer.JSON, json));
    }

    private Future<?> rotate(Call call) {
        return bodies.read(
                call,
                Limits.RESOURCE_BYTES,
                files -> {
                    Writing.requireNothing(files.get(0));
                    return Conditions.of(call).terms();
                },
                terms -> backend.write(KeyBus.ROTATE, terms)
                        .compose(rotation -> call.answer().json(200, rotation)));
    }

    private static <E extends Enum<E>> @Nullable E constant(Query query, String name, E[] constants) {
        String chosen = query.choice(name);
        return Stream.of(constants)
                .filter(each -> Spelling.of(each).equals(chosen))
                .findFirst()
                .orElse(null);
    }

    private static @Nullable Instant time(Query query, String name) {
        String text = query.text(name);
        if (text == null) return null;
        try {
            Instant time = Times.parse(text);
            return time.isBefore(EARLIEST) ? EARLIEST : time.isAfter(LATEST) ? LATEST : time;
        } catch (InvalidField wrong) {
            throw Refusal.invalid(name, String.valueOf(wrong.getMessage()), "In a URL, write the + of a zone as %2B.");
        }
    }
}
