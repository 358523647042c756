package dev.muster.service.store;

import dev.muster.bus.KeyBus.Resealed;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Encrypts all that is sealed with another key, a few rows at a time. The session must be in a transaction. */
final class Resealing {
    /** A value may be most of a megabyte. */
    private static final int STEP = 32;

    private final Vertx vertx;
    private final SqlConnection session;
    private final Vault vault;
    private final SealingKey key;
    private long done;
    private long locked;

    Resealing(Vertx vertx, SqlConnection session, Vault vault, SealingKey key) {
        this.vertx = vertx;
        this.session = session;
        this.vault = vault;
        this.key = key;
    }

    Future<Resealed> run() {
        Future<?> all = Future.succeededFuture();
        for (Sealed sealed : Sealed.values()) {
            all = all.compose(before -> session.query("declare resealing no scroll cursor for " + sealed.query())
                            .execute())
                    .compose(declared -> {
                        Promise<Void> through = Promise.promise();
                        goOn(sealed, through);
                        return through.future();
                    })
                    .compose(through -> session.query("close resealing").execute());
        }
        return all.map(closed -> new Resealed(done, locked));
    }

    /** A chain of futures as long as the table would overflow the stack when it completes. */
    private void goOn(Sealed sealed, Promise<Void> through) {
        session.query("fetch %d from resealing".formatted(STEP))
                .execute()
                .compose(rows -> vertx.executeBlocking(() -> reseal(sealed, rows), false)
                        .compose(updates -> update(sealed, updates))
                        .map(rows.size() == STEP))
                .onComplete(
                        more -> {
                            if (more) goOn(sealed, through);
                            else through.complete();
                        },
                        through::fail);
    }

    private List<Tuple> reseal(Sealed sealed, RowSet<Row> rows) {
        var updates = new ArrayList<Tuple>();
        for (Row row : rows) {
            String owner = sealed.owner(row.getString(2));
            vault.open(owner, row.getString(1))
                    .ifPresent(plain -> updates.add(
                            Tuple.of(row.getString(0), key.seal(owner, plain.getBytes(StandardCharsets.UTF_8)))));
        }
        done += updates.size();
        locked += rows.size() - updates.size();
        return updates;
    }

    private Future<?> update(Sealed sealed, List<Tuple> updates) {
        return updates.isEmpty()
                ? Future.succeededFuture()
                : session.preparedQuery("update %s set sealed = $2 where ctid = $1::text::tid".formatted(sealed.table))
                        .executeBatch(updates);
    }
}
