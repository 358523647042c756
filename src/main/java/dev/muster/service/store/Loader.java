package dev.muster.service.store;

import dev.muster.core.Snapshot;
import dev.muster.format.Json;
import dev.muster.model.Profile;
import dev.muster.model.Resource;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads everything through a cursor, so that only a few rows are in memory as text at a time. */
final class Loader {
    private static final int STEP = 2000;

    private final Vertx vertx;
    private final SqlConnection session;

    Loader(Vertx vertx, SqlConnection session) {
        this.vertx = vertx;
        this.session = session;
    }

    /** Resources come by kind, in the order in which kinds depend on each other. */
    Future<Snapshot> load(long revision) {
        var resources = new ArrayList<Resource>();
        var unregistrations = new ArrayList<Profile>();
        return session.query("begin")
                .execute()
                .compose(begun -> read("resources", Resource.class, resources))
                .compose(done -> read("unregistrations", Profile.class, unregistrations))
                .compose(done -> session.query("commit").execute())
                .compose(done -> vertx.executeBlocking(
                        () -> {
                            resources.sort(Comparator.comparing(Resource::kind));
                            return new Snapshot(revision, resources, unregistrations);
                        },
                        false));
    }

    private <T> Future<Void> read(String table, Class<T> type, List<T> into) {
        return session.query("declare all_%1$s no scroll cursor for select document from %1$s".formatted(table))
                .execute()
                .compose(declared -> fetch(table))
                .compose(rows -> decodeFrom(rows, table, type, into));
    }

    /** The next rows are fetched while these are decoded. */
    private <T> Future<Void> decodeFrom(RowSet<Row> rows, String table, Class<T> type, List<T> into) {
        Future<Void> decoded = vertx.executeBlocking(
                () -> {
                    rows.forEach(row -> into.add(Json.read(row.getString(0), type)));
                    return null;
                },
                false);
        if (rows.size() < STEP) return decoded;
        Future<RowSet<Row>> next = fetch(table);
        return decoded.compose(done -> next).compose(following -> decodeFrom(following, table, type, into));
    }

    private Future<RowSet<Row>> fetch(String table) {
        return session.query("fetch %d from all_%s".formatted(STEP, table)).execute();
    }
}
