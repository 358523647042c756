package dev.muster.service.store;

import dev.muster.bus.AuditBus.Page;
import dev.muster.bus.AuditBus.Query;
import dev.muster.format.Json;
import dev.muster.model.AuditRecord;
import dev.muster.model.Outcome;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the audit trail: both tables from their ends, merged by time. A cursor has the place in each. */
record AuditSearch(Vertx vertx, Pool pool) {
    /** An index for each filter would cost every commit, so a page ends after this many records of a table have been tried. */
    static final int TRIES = 100_000;

    private static final Pattern CURSOR = Pattern.compile("([0-9]{1,18})-([0-9]{1,18})");
    private static final long END = 999_999_999_999_999_999L;

    /** Gives the records that match, and the last that may be tried even if it does not. Each has a place, as its row has an id. */
    private static final String PAGE = """
            select place, time, tried, case when matches then jsonb_strip_nulls(to_jsonb(candidates) - 'names')::text end from (
                select *, (%%1$s) as matches, row_number() over (order by id desc, ordinal rows unbounded preceding) as tried
                from (select *, id * %2$d - coalesce(ordinal, 1) as place from %%2$s
                    left join lateral string_to_table(names, ' ') with ordinality named (name, ordinal) on true) records
                where id <= %%3$s::bigint / %2$d + 1 and place < %%3$s order by id desc, ordinal limit %1$d) candidates
            where matches or tried = %1$d limit %%4$s""".formatted(TRIES, AuditTable.IN_A_ROW);

    /** What is left to show of one table. */
    private static final class Strand {
        final Deque<Row> rows = new ArrayDeque<>();
        long before;

        Strand(RowSet<Row> found, long before) {
            found.forEach(rows::add);
            this.before = before;
        }

        Instant time() {
            return rows.isEmpty()
                    ? Instant.MIN
                    : rows.element().getOffsetDateTime(1).toInstant();
        }
    }

    Future<Outcome<Page>> list(Query query) {
        Matcher cursor = CURSOR.matcher(Objects.requireNonNullElse(query.cursor(), END + "-" + END));
        if (!cursor.matches()) {
            return Future.succeededFuture(new Outcome.Refused<>(Cursor.FOREIGN));
        }
        AuditRecord.Result outcome = query.outcome();
        Future<Strand> changes = read(
                AuditTable.CHANGES, query, outcome == AuditRecord.Result.REFUSED ? 0 : Long.parseLong(cursor.group(1)));
        Future<Strand> refusals = read(
                AuditTable.REFUSALS,
                query,
                outcome == null || outcome == AuditRecord.Result.REFUSED ? Long.parseLong(cursor.group(2)) : 0);
        return Future.all(changes, refusals)
                .compose(both -> vertx.executeBlocking(
                        () -> new Outcome.Ok<>(merge(changes.result(), refusals.result(), query.limit())), false));
    }

    private Future<Strand> read(AuditTable table, Query query, long before) {
        Conditions where = new Conditions()
                .equal("actor", query.actor())
                .equal("way", AuditTable.spelled(query.way()))
                .equal("address", query.address())
                .equal("operation", query.operation())
                .equal("kind", AuditTable.spelled(query.kind()))
                .equal("namespace", query.namespace())
                .equal("name", query.name())
                .equal("outcome", AuditTable.spelled(query.outcome()));
        if (query.within() != null)
            where.add("namespace = any (%s)"
                    .formatted(where.parameter(query.within().toArray(String[]::new))));
        if (query.since() != null)
            where.add("time >= " + where.parameter(query.since().atOffset(ZoneOffset.UTC)));
        if (query.until() != null)
            where.add("time < " + where.parameter(query.until().atOffset(ZoneOffset.UTC)));
        return pool.preparedQuery(PAGE.formatted(
                        where.sql(), table.table, where.parameter(before), where.parameter(query.limit() + 1L)))
                .execute(where.parameters())
                .map(rows -> new Strand(rows, before));
    }

    private static Page merge(Strand changes, Strand refusals, int limit) {
        var items = new ArrayList<AuditRecord>();
        // A table that has nothing more is not searched again.
        if (changes.rows.isEmpty()) changes.before = 0;
        if (refusals.rows.isEmpty()) refusals.before = 0;
        boolean cut = false;
        while (!cut && items.size() < limit && !(changes.rows.isEmpty() && refusals.rows.isEmpty())) {
            Strand newer = changes.time().isAfter(refusals.time()) ? changes : refusals;
            Row row = newer.rows.remove();
            newer.before = row.getLong(0);
            cut = row.getLong(2) == TRIES;
            if (row.getString(3) != null) items.add(Json.read(row.getString(3), AuditRecord.class));
        }
        boolean more = cut || !changes.rows.isEmpty() || !refusals.rows.isEmpty();
        return new Page(items, more ? changes.before + "-" + refusals.before : null);
    }
}
