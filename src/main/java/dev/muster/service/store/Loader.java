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
import java.util.function.Consumer;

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
    Future<Snapshot> load(long revision, Vault vault) {
        var resources = new ArrayList<Resource>();
        var unregistrations = new ArrayList<Profile>();
        return session.query("begin")
                .execute()
                .compose(begun -> read(
                        "resources", Rows.COLUMNS_WITH_SECRETS, row -> resources.add(Rows.readWithSecrets(row, vault))))
                .compose(done -> read(
                        "unregistrations",
                        "document",
                        row -> unregistrations.add(Json.read(row.getString(0), Profile.class))))
                .compose(done -> session.query("commit").execute())
                .compose(done -> vertx.executeBlocking(
                        () -> {
                            resources.sort(Comparator.comparing(Resource::kind));
                            return new Snapshot(revision, resources, unregistrations);
                        },
                        false));
    }

    private Future<Void> read(String table, String columns, Consumer<Row> reader) {
        return session.query("declare all_%1$s no scroll cursor for select %2$s from %1$s".formatted(table, columns))
                .execute()
                .compose(declared -> fetch(table))
                .compose(rows -> decodeFrom(rows, table, reader));
    }

    /** The next rows are fetched while these are decoded. */
    private Future<Void> decodeFrom(RowSet<Row> rows, String table, Consumer<Row> reader) {
        Future<Void> decoded = vertx.executeBlocking(
                () -> {
                    rows.forEach(reader);
                    return null;
                },
                false);
        if (rows.size() < STEP) return decoded;
        Future<RowSet<Row>> next = fetch(table);
        return decoded.compose(done -> next).compose(following -> decodeFrom(following, table, reader));
    }

    private Future<RowSet<Row>> fetch(String table) {
        return session.query("fetch %d from all_%s".formatted(STEP, table)).execute();
    }
}
