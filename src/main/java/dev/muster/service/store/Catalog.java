package dev.muster.service.store;

import dev.muster.bus.StoreBus.ListQuery;
import dev.muster.bus.StoreBus.Lookup;
import dev.muster.bus.StoreBus.Receipt;
import dev.muster.bus.StoreBus.ReceiptSearch;
import dev.muster.format.Json;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.LabelTest;
import dev.muster.model.Outcome;
import dev.muster.model.Page;
import dev.muster.model.Problem;
import dev.muster.model.Purview;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import dev.muster.model.Summary;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/** Reads resources, the summary and receipts. Each read is one statement, and so sees one revision. */
final class Catalog {
    /** A page of large documents ends early, after this many bytes. */
    private static final int PAGE_BYTES = 16 << 20;

    /** No index serves labels, so a page also ends after this many rows have been tried against a selector. */
    static final int PAGE_TRIES = 10_000;

    /**
     * Gives one row more than the page has, if there is one, or else the last that may be tried. Rows beyond the page's
     * bytes, and one that does not match, have no document.
     */
    private static final String PAGE = """
            select page.*, state.revision as latest from state left join (
                select %s, namespace, name, tried, matches from (
                    select kind, found.namespace, found.name, status, revision, tried, matches, case
                        when matches and sum(octet_length(document)) over (order by tried rows unbounded preceding)
                                - octet_length(document) < %d then document end as document
                    from (
                        select * from (
                            select ctid as address, namespace, name, %%s as matches,
                                row_number() over (order by namespace, name rows unbounded preceding) as tried
                            from resources where %%s order by namespace, name limit %3$d
                        ) candidates where matches or tried = %3$d limit %%s
                    ) found, lateral (select kind, document, status, revision from resources where ctid = found.address offset 0) stored
                ) resources
            ) page on true
            order by page.tried""".formatted(Rows.COLUMNS, PAGE_BYTES, PAGE_TRIES);

    private final Vertx vertx;
    private final Pool pool;

    Catalog(Vertx vertx, Pool pool) {
        this.vertx = vertx;
        this.pool = pool;
    }

    Future<Outcome<Resource>> get(Lookup lookup) {
        Key key = lookup.key();
        Conditions where = Narrowing.resources(new Conditions(), lookup.kind(), lookup.purview())
                .equal("kind", Spelling.of(lookup.kind()))
                .equal("namespace", key.namespace())
                .equal("name", key.name());
        return one("select " + Rows.COLUMNS + " from resources where " + where.sql(), where.parameters(), Rows::read)
                .map(found -> found.<Outcome<Resource>>map(Outcome.Ok::new)
                        .orElseGet(() -> new Outcome.Refused<>(Problem.notFound(lookup.kind(), key))));
    }

    /** That of the whole fleet is kept ready. Why failover is held tells of everyone's clusters, so the others learn only that it is. */
    Future<Summary> summary(Purview purview) {
        if (purview.hasEveryNamespace()) return summary();
        var where = new Conditions().add("kind in ('Cluster', 'Workload', 'Instance')");
        where.add(Narrowing.among(where, "namespace", purview));
        return summary()
                .compose(whole -> pool.preparedQuery("select kind, phase, count(*) from resources where " + where.sql()
                                + " group by kind, phase")
                        .execute(where.parameters())
                        .map(rows -> new Summary(
                                counts(rows, Kind.CLUSTER),
                                counts(rows, Kind.WORKLOAD),
                                counts(rows, Kind.INSTANCE),
                                new Summary.Hold(whole.failover().held(), ""))));
    }

    private static Map<String, Long> counts(RowSet<Row> rows, Kind kind) {
        var counts = new HashMap<String, Long>();
        for (Row row : rows) {
            if (row.getString(0).equals(Spelling.of(kind))) counts.put(row.getString(1), row.getLong(2));
        }
        return counts;
    }

    private Future<Summary> summary() {
        return one(
                        "select summary from state where summary is not null",
                        Tuple.tuple(),
                        row -> Json.read(row.getString(0), Summary.class))
                .map(found -> found.orElse(Summary.EMPTY));
    }

    Future<ReceiptSearch> receipt(String key) {
        return one(
                        "select document from receipts where digest = $1 and stored_at > " + Pruner.OLDEST_RECEIPT,
                        Tuple.of(Columns.digest(key)),
                        row -> Json.read(row.getString(0), Receipt.class).under(key))
                .map(found -> new ReceiptSearch(found.orElse(null)));
    }

    Future<Outcome<Page<Resource>>> list(ListQuery query) {
        Conditions where = Narrowing.resources(filters(query), query.kind(), query.purview());
        if (query.cursor() != null) {
            Optional<Key> after = Cursor.parse(query.kind(), query.cursor())
                    .map(Cursor::after)
                    .filter(key ->
                            query.namespace() == null || query.namespace().equals(key.namespace()));
            if (after.isEmpty()) {
                return Future.succeededFuture(new Outcome.Refused<>(Cursor.FOREIGN));
            }
            String name = where.parameter(after.get().name());
            where.add(
                    query.namespace() != null
                            ? "name > " + name
                            : "(namespace, name) > (%s, %s)"
                                    .formatted(where.parameter(after.get().namespace()), name));
        }
        return pool.preparedQuery(
                        PAGE.formatted(selector(query, where), where.sql(), where.parameter(query.limit() + 1L)))
                .execute(where.parameters())
                .compose(rows -> vertx.executeBlocking(() -> new Outcome.Ok<>(page(query, rows)), false));
    }

    /** Only instances have a workload or a cluster. Without the kind, the index on that is the only one that gives the order. */
    private static Conditions filters(ListQuery query) {
        return new Conditions()
                .equal("kind", query.workload() == null && query.cluster() == null ? Spelling.of(query.kind()) : null)
                .equal("namespace", query.namespace())
                .equal("workload", query.workload())
                .equal("cluster", query.cluster())
                .equal("phase", query.phase());
    }

    private static String selector(ListQuery query, Conditions parameters) {
        var tests = new StringJoiner(" and ", "(", ")").add("true");
        for (LabelTest test : query.selector()) {
            tests.add("%s (labels like any (%s::text[]))"
                    .formatted(test.negated() ? "not" : "", parameters.parameter(Columns.patterns(test))));
        }
        return tests.toString();
    }

    private static Page<Resource> page(ListQuery query, RowSet<Row> rows) {
        var items = new ArrayList<Resource>();
        Key resumeAfter = null;
        for (Row row : rows) {
            if (row.getValue("tried") == null) break;
            if (items.size() == query.limit() || (row.getBoolean("matches") && row.getValue("document") == null)) {
                resumeAfter = items.get(items.size() - 1).key();
                break;
            }
            if (row.getBoolean("matches")) items.add(Rows.read(row));
            if (row.getLong("tried") == PAGE_TRIES)
                resumeAfter = new Key(row.getString("namespace"), row.getString("name"));
        }
        String next = resumeAfter == null ? null : new Cursor(query.kind(), resumeAfter).text();
        return new Page<>(items, next, rows.iterator().next().getLong("latest"));
    }

    private <T> Future<Optional<T>> one(String sql, Tuple parameters, Function<Row, T> reader) {
        return pool.preparedQuery(sql)
                .execute(parameters)
                .compose(rows -> rows.size() == 0
                        ? Future.succeededFuture(Optional.empty())
                        : vertx.executeBlocking(
                                () -> Optional.of(reader.apply(rows.iterator().next())), false));
    }
}
