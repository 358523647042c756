package dev.muster.service.store;

import dev.muster.bus.StoreBus.EventPage;
import dev.muster.bus.StoreBus.EventQuery;
import dev.muster.format.Json;
import dev.muster.model.ErrorCode;
import dev.muster.model.Event;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads the event feed. The events and the feed's two ends come from one statement, so pruning cannot hide a gap. */
final class Feed {
    private static final String PAGE = """
            select state.revision as latest, (select min(revision) from events) as oldest, page.document
            from state left join (select revision, document from events where %s order by revision %s limit %s) page on true
            order by page.revision""";

    private final Vertx vertx;
    private final Pool pool;

    Feed(Vertx vertx, Pool pool) {
        this.vertx = vertx;
        this.pool = pool;
    }

    Future<Outcome<EventPage>> read(EventQuery query) {
        Conditions where = Narrowing.events(new Conditions(), query.purview())
                .equal("kind", query.kind() == null ? null : Spelling.of(query.kind()))
                .equal("namespace", query.namespace())
                .equal("name", query.name());
        if (query.after() != null) where.add("revision > " + where.parameter(query.after()));
        String direction = query.after() == null ? "desc" : "asc";
        return pool.preparedQuery(PAGE.formatted(where.sql(), direction, where.parameter((long) query.limit())))
                .execute(where.parameters())
                .compose(rows -> vertx.executeBlocking(() -> page(query, rows), false));
    }

    private static Outcome<EventPage> page(EventQuery query, RowSet<Row> rows) {
        Row first = rows.iterator().next();
        long latest = first.getLong("latest");
        long earliestAfter = Objects.requireNonNullElse(first.getLong("oldest"), latest + 1) - 1;
        Long after = query.after();
        if (after != null && after > latest) {
            return gone("Revision %d lies ahead: the latest is %d.".formatted(after, latest));
        }
        if (after != null && after < earliestAfter) {
            return gone("The events after revision %d are no longer all kept: the feed now starts after %d."
                    .formatted(after, earliestAfter));
        }
        var events = new ArrayList<Event>();
        for (Row row : rows) {
            String document = row.getString("document");
            if (document != null) events.add(Json.read(document, Event.class));
        }
        long through = latest;
        if (after != null && events.size() == query.limit()) {
            through = events.isEmpty() ? after : events.get(events.size() - 1).revision();
        }
        return new Outcome.Ok<>(new EventPage(List.copyOf(events), through, latest));
    }

    private static Outcome<EventPage> gone(String detail) {
        return new Outcome.Refused<>(new Problem(
                ErrorCode.REVISION_GONE,
                detail,
                "List the resources again, and go on from the revision of that list."));
    }
}
