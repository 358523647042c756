package dev.muster.service.store;

import dev.muster.bus.StoreBus.Commit;
import dev.muster.bus.StoreBus.Tenure;
import dev.muster.service.store.Slicer.Slice;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One epoch's session. Any failure closes it, which rolls back what was open: the controller then takes over again, and
 * finds out what was stored by loading it.
 */
final class Writer {
    private static final Logger LOG = LoggerFactory.getLogger(Writer.class);

    private final Vertx vertx;
    private final SqlConnection session;
    private final Vault vault;
    private long epoch = -1;
    private long revision;
    private boolean committing;
    private boolean ended;

    Writer(Vertx vertx, SqlConnection session, Vault vault) {
        this.vault = vault;
        this.vertx = vertx;
        this.session = session;
        session.closeHandler(closed -> ended = true);
        // Without a handler, the driver prints to standard error.
        session.exceptionHandler(cause -> LOG.warn("The database session broke: {}", Failures.describe(cause)));
    }

    /** The epoch is never behind the clock, so that of a database restored from a backup passes all that clusters have seen. */
    Future<Tenure> takeOver() {
        return session.query(
                        "update state set epoch = greatest(epoch + 1, extract(epoch from now()) * 1000) returning installation, epoch, revision")
                .execute()
                .compose(rows -> load(rows.iterator().next()))
                .onFailure(cause -> end());
    }

    private Future<Tenure> load(Row state) {
        revision = state.getLong("revision");
        return new Loader(vertx, session).load(revision, vault).map(snapshot -> {
            epoch = state.getLong("epoch");
            return new Tenure(state.getString("installation"), epoch, snapshot);
        });
    }

    boolean holds(long wantedEpoch) {
        return !ended && epoch == wantedEpoch;
    }

    Future<Void> check() {
        return session.preparedQuery("select from state where epoch = $1")
                .execute(Tuple.of(epoch))
                .compose(rows -> requireRow(rows.size()))
                .onFailure(cause -> end());
    }

    /** Gives the latest revision. */
    Future<Long> commit(Commit commit) {
        if (committing) return Future.failedFuture("Another commit is in flight.");
        committing = true;
        var slicer = new Slicer(commit, revision, vault);
        return slice(slicer)
                .compose(first -> first.last() ? write(first) : transaction(first, slicer))
                .map(done -> revision += commit.writes().events().size())
                .andThen(result -> {
                    committing = false;
                    if (result.failed()) end();
                });
    }

    Future<Void> end() {
        if (ended) return Future.succeededFuture();
        ended = true;
        return session.close();
    }

    private Future<Void> transaction(Slice first, Slicer slicer) {
        return session.begin()
                .compose(transaction ->
                        writeFrom(first, slicer, Future.succeededFuture()).compose(written -> transaction.commit()));
    }

    /** A slice is sent while the database works on the one before, so that the database never waits for the next. */
    private Future<Void> writeFrom(Slice slice, Slicer slicer, Future<Void> previous) {
        Future<Void> written = write(slice);
        if (slice.last()) return previous.compose(done -> written);
        Future<Slice> next = slice(slicer);
        return previous.compose(done -> next).compose(following -> writeFrom(following, slicer, written));
    }

    private Future<Slice> slice(Slicer slicer) {
        return vertx.executeBlocking(slicer::next, false);
    }

    private Future<Void> write(Slice slice) {
        return session.preparedQuery(slice.statement())
                .execute(slice.parameters())
                .compose(rows -> requireRow(rows.size()));
    }

    private Future<Void> requireRow(int found) {
        return found == 1
                ? Future.succeededFuture()
                : Future.failedFuture(
                        "Epoch %d is over: the database has moved on without this writer.".formatted(epoch));
    }
}
