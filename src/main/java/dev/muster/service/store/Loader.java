package dev.muster.service.store;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import java.util.function.Consumer;

/** Reads rows through a cursor, so that only a few rows are in memory as text at a time. */
final class Loader {
    private static final int STEP = 2000;

    private final Vertx vertx;
    private final SqlConnection session;

    /** The session must be in a transaction. */
    Loader(Vertx vertx, SqlConnection session) {
        this.vertx = vertx;
        this.session = session;
    }

    /** The reader is called on worker threads, one row after another. */
    Future<Void> read(String query, Consumer<Row> reader) {
        return session.query("declare loading no scroll cursor for " + query)
                .execute()
                .compose(declared -> fetch())
                .compose(rows -> decodeFrom(rows, reader))
                .compose(done -> session.query("close loading").execute())
                .mapEmpty();
    }

    /** The next rows are fetched while these are decoded. */
    private Future<Void> decodeFrom(RowSet<Row> rows, Consumer<Row> reader) {
        Future<Void> decoded = vertx.executeBlocking(
                () -> {
                    rows.forEach(reader);
                    return null;
                },
                false);
        if (rows.size() < STEP) return decoded;
        Future<RowSet<Row>> next = fetch();
        return decoded.compose(done -> next).compose(following -> decodeFrom(following, reader));
    }

    private Future<RowSet<Row>> fetch() {
        return session.query("fetch %d from loading".formatted(STEP)).execute();
    }
}
