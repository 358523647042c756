package dev.muster.service.store;

import dev.muster.model.Settings;
import io.vertx.core.Future;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.Tuple;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes old events, receipts and audit records in short steps, beside the writer and not in its way. */
final class Pruner {
    static final String OLDEST_RECEIPT = "now() - interval '1 day'";

    private static final long STEP = 5000;
    private static final String EVENTS = """
            delete from events where revision >= (select min(revision) from events)
            and revision <= least((select revision from state) - $1, (select min(revision) from events) + %d - 1)""".formatted(STEP);
    private static final String RECEIPTS = """
            delete from receipts where stored_at <= %1$s
            and digest = any (array(select digest from receipts where stored_at <= %1$s order by stored_at limit %2$d))""".formatted(OLDEST_RECEIPT, STEP);
    /** Looks only at the oldest rows, so that a sweep that finds nothing costs next to nothing. */
    private static final String AUDIT = """
            delete from %1$s where id >= (select min(id) from %1$s) and id < (select min(id) from %1$s) + %2$d
            and (id <= (select max(id) from %1$s) - $1 or time < now() - $2::bigint * interval '1 second')""";

    private static final Logger LOG = LoggerFactory.getLogger(Pruner.class);

    private final Pool pool;
    private final long keep;
    private final Settings.Audit audit;
    private long sweptAt;
    private boolean sweeping;
    private boolean again;

    Pruner(Pool pool, long keep, Settings.Audit audit) {
        this.audit = audit;
        this.pool = pool;
        this.keep = keep;
    }

    /** Sweeps once the feed has grown by a tenth of what it keeps, or by a step. */
    void committed(long revision) {
        if (revision <= keep || revision - sweptAt < Math.min(STEP, keep / 10)) return;
        sweptAt = revision;
        sweep();
    }

    void sweep() {
        again = sweeping;
        if (sweeping) return;
        sweeping = true;
        step(EVENTS, Tuple.of(keep))
                .compose(moreEvents -> step(RECEIPTS, Tuple.tuple()).map(moreReceipts -> moreEvents || moreReceipts))
                .compose(more -> step(AuditTable.CHANGES, audit.keepChanges()).map(found -> found || more))
                .compose(more -> step(AuditTable.REFUSALS, audit.keepRefusals()).map(found -> found || more))
                .onComplete(more -> {
                    sweeping = false;
                    if (more.failed()) LOG.debug("Pruning waits for the next sweep", more.cause());
                    else if (more.result() || again) sweep();
                });
    }

    /** Ids have gaps, so even a step that is not quite full may have left more. */
    private Future<Boolean> step(AuditTable table, long most) {
        return pool.preparedQuery(AUDIT.formatted(table.table, STEP))
                .execute(Tuple.of(most, audit.keepFor().toSeconds()))
                .map(deleted -> deleted.rowCount() > STEP / 2);
    }

    /** Tells whether more may be left. */
    private Future<Boolean> step(String sql, Tuple parameters) {
        return pool.preparedQuery(sql).execute(parameters).map(deleted -> deleted.rowCount() == STEP);
    }
}
