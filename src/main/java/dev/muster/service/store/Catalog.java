package dev.muster.service.store;

import dev.muster.bus.StoreBus.ListQuery;
import dev.muster.bus.StoreBus.Lookup;
import dev.muster.bus.StoreBus.Receipt;
import dev.muster.bus.StoreBus.ReceiptSearch;
import dev.muster.format.Json;
import dev.muster.model.Key;
import dev.muster.model.LabelTest;
import dev.muster.model.Outcome;
import dev.muster.model.Page;
import dev.muster.model.Problem;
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
import java.util.Optional;

/** Reads resources, the summary and receipts. Each read is one statement, and so sees one revision. */
final class Catalog {
    /** A page of large documents ends early, after this many bytes. */
    private static final int PAGE_BYTES = 16 << 20;

    /** Gives one row more than the page has, if there is one. Rows beyond the page's bytes have no document. */
    private static final String PAGE = """
            select state.revision, page.document from state left join (
                select namespace, name, case
                    when sum(octet_length(document)) over (order by namespace, name rows unbounded preceding)
                        - octet_length(document) < %d then document end as document
                from (select namespace, name, document from resources where %s order by namespace, name limit %s) found
            ) page on true
            order by page.namespace, page.name""";

    private final Vertx vertx;
    private final Pool pool;

    Catalog(Vertx vertx, Pool pool) {
        this.vertx = vertx;
        this.pool = pool;
    }

    Future<Outcome<Resource>> get(Lookup lookup) {
        Key key = lookup.key();
        return one(
                        "select document from resources where kind = $1 and namespace = $2 and name = $3",
                        Tuple.of(Spelling.of(lookup.kind()), Columns.text(key.namespace()), Columns.text(key.name())),
                        Resource.class)
                .map(found -> found.<Outcome<Resource>>map(Outcome.Ok::new)
                        .orElseGet(() -> new Outcome.Refused<>(Problem.notFound(lookup.kind(), key))));
    }

    Future<Summary> summary() {
        return one("select summary from state where summary is not null", Tuple.tuple(), Summary.class)
                .map(found -> found.orElse(Summary.EMPTY));
    }

    Future<ReceiptSearch> receipt(String key) {
        return one(
                        "select document from receipts where digest = $1 and stored_at > " + Pruner.OLDEST_RECEIPT,
                        Tuple.of(Columns.digest(key)),
                        Receipt.class)
                .map(found -> new ReceiptSearch(found.orElse(null)));
    }

    Future<Outcome<Page<Resource>>> list(ListQuery query) {
        Conditions where = filters(query);
        if (query.cursor() != null) {
            Optional<Key> after = Cursor.parse(query.kind(), query.cursor())
                    .map(Cursor::after)
                    .filter(key ->
                            query.namespace() == null || query.namespace().equals(key.namespace()));
            if (after.isEmpty()) {
                return Future.succeededFuture(new Outcome.Refused<>(Problem.invalid(
                        "cursor",
                        "is not one that this list gave out",
                        "Pass the `next` of the previous page unchanged, or leave the cursor out to start again.")));
            }
            String name = where.parameter(after.get().name());
            where.add(
                    query.namespace() != null
                            ? "name > " + name
                            : "(namespace, name) > (%s, %s)"
                                    .formatted(where.parameter(after.get().namespace()), name));
        }
        return pool.preparedQuery(PAGE.formatted(PAGE_BYTES, where.sql(), where.parameter(query.limit() + 1L)))
                .execute(where.parameters())
                .compose(rows -> vertx.executeBlocking(() -> new Outcome.Ok<>(page(query, rows)), false));
    }

    private static Conditions filters(ListQuery query) {
        Conditions where = new Conditions()
                .equal("kind", Spelling.of(query.kind()))
                .equal("namespace", query.namespace())
                .equal("workload", query.workload())
                .equal("cluster", query.cluster())
                .equal("phase", query.phase());
        for (LabelTest test : query.selector()) {
            where.add("%s (labels like any (%s::text[]))"
                    .formatted(test.negated() ? "not" : "", where.parameter(Columns.patterns(test))));
        }
        return where;
    }

    private static Page<Resource> page(ListQuery query, RowSet<Row> rows) {
        var items = new ArrayList<Resource>();
        for (Row row : rows) {
            String document = row.getString("document");
            if (document == null || items.size() == query.limit()) break;
            items.add(Json.read(document, query.kind().type()));
        }
        String next = !items.isEmpty() && rows.size() > items.size()
                ? new Cursor(query.kind(), items.get(items.size() - 1).key()).text()
                : null;
        return new Page<>(items, next, rows.iterator().next().getLong("revision"));
    }

    private <T> Future<Optional<T>> one(String sql, Tuple parameters, Class<T> type) {
        return pool.preparedQuery(sql)
                .execute(parameters)
                .compose(rows -> rows.size() == 0
                        ? Future.succeededFuture(Optional.empty())
                        : vertx.executeBlocking(
                                () -> Optional.of(
                                        Json.read(rows.iterator().next().getString(0), type)),
                                false));
    }
}
