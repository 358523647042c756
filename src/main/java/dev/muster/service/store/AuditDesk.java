package dev.muster.service.store;

import dev.muster.bus.AuditBus;
import dev.muster.bus.Empty;
import dev.muster.model.AuditRecord;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.EventBus;
import io.vertx.sqlclient.Pool;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves {@link AuditBus}. Refusals are written beside the writer, at most one statement at a time, so a flood delays no commit. */
final class AuditDesk {
    private static final Logger LOG = LoggerFactory.getLogger(AuditDesk.class);
    private static final Duration WRITE_EVERY = Duration.ofSeconds(1);
    private static final Duration PERIOD = Duration.ofMinutes(1);

    private final Vertx vertx;
    private final Pool pool;
    private final RefusalTally tally = new RefusalTally();
    private Future<Void> writing = Future.succeededFuture();

    AuditDesk(Vertx vertx, Pool pool) {
        this.vertx = vertx;
        this.pool = pool;
    }

    Future<?> serve() {
        EventBus bus = vertx.eventBus();
        var search = new AuditSearch(vertx, pool);
        vertx.setPeriodic(WRITE_EVERY.toMillis(), timer -> {
            if (writing.isComplete()) writing = write();
        });
        vertx.setPeriodic(PERIOD.toMillis(), timer -> tally.nextPeriod());
        return Future.all(
                AuditBus.REFUSED.listen(bus, tally::add),
                AuditBus.RECORD.serve(
                        bus, records -> AuditTable.CHANGES.insert(pool, records).map(Empty.VALUE)),
                AuditBus.LIST.serve(bus, query -> flush().compose(written -> search.list(query))));
    }

    /** Writes all that this server has been told so far, the sums too. It never fails. */
    Future<Void> flush() {
        writing = writing.compose(before -> {
            tally.sumUp();
            return write();
        });
        return writing;
    }

    private Future<Void> write() {
        List<AuditRecord> records = tally.waiting();
        if (records.isEmpty()) return Future.succeededFuture();
        return AuditTable.REFUSALS
                .insert(pool, records)
                .onSuccess(done -> tally.stored(records.size()))
                .otherwise(cause -> {
                    LOG.debug("Refusals wait for the database", cause);

                    return null;
                });
    }
}
