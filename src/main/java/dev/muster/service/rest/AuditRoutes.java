package dev.muster.service.rest;

import dev.muster.bus.AuditBus;
import dev.muster.bus.KeyBus;
import dev.muster.format.Times;
import dev.muster.model.AuditRecord;
import dev.muster.model.InvalidField;
import dev.muster.model.Kind;
import dev.muster.model.Origin;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the audit trail, and rotates the encryption key. */
record AuditRoutes(Backend backend, Bodies bodies) {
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
                query.constant("way", Origin.Way.values()),
                query.text("address"),
                query.text("operation"),
                query.constant("kind", Kind.values()),
                query.name("namespace"),
                query.name("name"),
                query.constant("outcome", AuditRecord.Result.values()),
                time(query, "since"),
                time(query, "until"),
                query.count("limit"),
                query.text("cursor"));
        return backend.read(AuditBus.LIST, wanted).compose(page -> call.answerAtLength(200, page));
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
