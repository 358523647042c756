package dev.muster.service.store;

import dev.muster.bus.KeyBus;
import dev.muster.bus.KeyBus.Resealed;
import dev.muster.bus.StoreBus.Commit;
import dev.muster.bus.StoreBus.Tenure;
import dev.muster.core.Snapshot;
import dev.muster.service.store.Slicer.Slice;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One epoch's session, on which a standby follows the database until it takes over. Any failure closes it, which rolls back what was open: the controller then takes over again, and
 * finds out what was stored by loading it.
 */
final class Writer {
    private static final Logger LOG = LoggerFactory.getLogger(Writer.class);

    private final Vertx vertx;
    private final SqlConnection session;
    private final Vault vault;
    private final @Nullable String process;
    private long epoch = -1;
    private long revision;
    private long change;
    private Future<Void> following = Future.succeededFuture();
    private Future<?> turn = Future.succeededFuture();
    private boolean committing;
    private boolean ended;

    /** The process is given for a member of a clustered control plane. */
    Writer(Vertx vertx, SqlConnection session, Vault vault, @Nullable String process) {
        this.process = process;
        this.vault = vault;
        this.vertx = vertx;
        this.session = session;
        session.closeHandler(closed -> ended = true);
        // Without a handler, the driver prints to standard error.
        session.exceptionHandler(cause -> LOG.warn("The database session broke: {}", Failures.describe(cause)));
    }

    Future<Void> follow(Mirror mirror) {
        following = following.compose(earlier -> mirror.catchUp(session)).onFailure(cause -> end());
        return following;
    }

    Future<Tenure> takeOver(Mirror mirror) {
        Future<Tenure> taken = following
                .compose(earlier -> process == null ? Takeover.alone(session) : Takeover.byMember(session, process))
                .compose(state -> mirror.catchUp(session).map(loaded -> begin(state, mirror)))
                .onFailure(cause -> end());
        following = Future.failedFuture("A session that has taken over does not follow.");
        return taken;
    }

    private Tenure begin(Row state, Mirror mirror) {
        change = mirror.lastChange();
        Snapshot snapshot = mirror.handOver();
        revision = snapshot.revision();
        epoch = state.getLong("epoch");
        return new Tenure(state.getString("installation"), epoch, snapshot);
    }

    /** Whether it is open, and has not begun to take over. */
    boolean isStandby() {
        return !ended && !following.failed();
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
        return inTurn(() -> store(commit)).andThen(result -> committing = false);
    }

    /** Everything is sealed anew and the fingerprint changes, or nothing does. Commits wait meanwhile. */
    Future<Resealed> switchKey(KeyBus.Switch order) {
        SealingKey key = vault.find(order.fingerprint()).orElseThrow();
        return inTurn(() -> session.begin()
                .compose(transaction -> session.preparedQuery("update state set key_fingerprint = $2 where epoch = $1")
                        .execute(Tuple.of(epoch, key.fingerprint()))
                        .compose(fenced -> requireRow(fenced.rowCount()))
                        .compose(fenced -> AuditTable.CHANGES.insert(session, List.of(order.record())))
                        .compose(recorded -> new Resealing(vertx, session, vault, key).run())
                        .compose(resealed -> transaction
                                .commit()
                                .compose(committed -> new StoredKey(vertx, vault).follow(key.fingerprint()))
                                .map(resealed))));
    }

    /** The session has one transaction at a time. */
    private <T> Future<T> inTurn(Supplier<Future<T>> work) {
        Future<T> done = turn.compose(before -> work.get()).andThen(result -> {
            if (result.failed()) end();
        });
        turn = done;
        return done;
    }

    private Future<Long> store(Commit commit) {
        var slicer = new Slicer(commit, revision, vault);
        if (process != null) slicer.note(++change);
        return slice(slicer)
                .compose(first -> first.last() ? write(first) : transaction(first, slicer))
                .map(done -> revision += commit.writes().events().size());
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
