package dev.muster.service.store;

import dev.muster.bus.Empty;
import dev.muster.bus.KeyBus;
import dev.muster.bus.Licence;
import dev.muster.bus.StoreBus;
import dev.muster.bus.StoreBus.Commit;
import dev.muster.bus.TlsBus;
import dev.muster.model.Confidential;
import dev.muster.model.Event;
import dev.muster.model.Kind;
import dev.muster.model.Settings;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.net.NetClientOptions;
import io.vertx.pgclient.PgBuilder;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.PoolOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@link StoreBus}. It starts only on a database that it can reach, that no other server uses but its fellow members, and whose schema
 * it knows. After that it outlives any absence of the database: reads reconnect, and a takeover opens a new session.
 */
public final class StoreVerticle extends VerticleBase {
    private static final int READERS = 4;
    private static final int WAITING_READS = 4096;
    private static final Duration SWEEP = Duration.ofMinutes(1);

    private final Settings settings;
    private final Database database;
    private final Vault vault;
    private final @Nullable String process;
    private @Nullable Writer writer;
    private long openings;
    private Supplier<Future<Void>> lastWords = Future::succeededFuture;

    public StoreVerticle(Settings settings, Database database, Vault vault) {
        this(settings, database, vault, null);
    }

    /** The process is given for a member of a clustered control plane. */
    public StoreVerticle(Settings settings, Database database, Vault vault, @Nullable String process) {
        this.process = process;
        this.vault = vault;
        this.settings = settings;
        this.database = database;
    }

    @Override
    public Future<?> start() {
        var sessions =
                process == null ? Sessions.alone(vertx, database) : Sessions.ofMember(vertx, database, "standby");
        return sessions.open()
                .compose(session -> {
                    writer = new Writer(vertx, session, vault, process);
                    return Schema.prepare(vertx, database, session).onFailure(cause -> session.close());
                })
                .compose(prepared -> serve(sessions, readers()));
    }

    @Override
    public Future<?> stop() {
        return Future.join(lastWords.get(), writer == null ? Future.succeededFuture() : writer.end())
                .timeout(2, TimeUnit.SECONDS)
                .otherwiseEmpty();
    }

    private Future<?> serve(Sessions sessions, Pool pool) {
        EventBus bus = vertx.eventBus();
        var catalog = new Catalog(vertx, pool);
        var pruner = new Pruner(pool, settings.events().keep(), settings.audit());
        var audit = new AuditDesk(vertx, pool);
        lastWords = audit::flush;
        var mirror = new Mirror(vertx, vault);
        // Of several members, only the one that writes prunes.
        if (process == null) pruner.sweep();
        vertx.setPeriodic(SWEEP.toMillis(), timer -> {
            if (process == null || (writer != null && !writer.isStandby())) pruner.sweep();
        });
        return Future.all(List.of(
                // What has made a member lapse may have left its session hanging.
                new Licence().follow(bus, this::abandon),
                audit.serve(),
                serveKeys(bus, pool),
                StoreBus.FOLLOW.serve(
                        bus,
                        empty -> standby(sessions)
                                .compose(session -> session.follow(mirror))
                                .map(Empty.VALUE)),
                StoreBus.TAKE_OVER.serve(bus, empty -> standby(sessions).compose(session -> session.takeOver(mirror))),
                StoreBus.ROLL.serve(bus, empty -> RollVerticle.read(pool)),
                StoreBus.COMMIT.serve(bus, commit -> commit(commit, pruner)),
                StoreBus.CHECK_TENURE.serve(
                        bus, epoch -> writerOf(epoch).compose(Writer::check).map(Empty.VALUE)),
                TlsBus.AUTHORITY.serve(bus, empty -> new Authorities(vertx, pool, vault).current()),
                StoreBus.GET.serve(bus, catalog::get),
                StoreBus.LIST.serve(bus, catalog::list),
                StoreBus.SUMMARY.serve(bus, catalog::summary),
                StoreBus.RECEIPT.serve(bus, catalog::receipt),
                StoreBus.EVENTS.serve(bus, new Feed(vertx, pool)::read)));
    }

    private Future<?> serveKeys(EventBus bus, Pool pool) {
        return Future.all(
                KeyBus.CLAIM.serve(
                        bus,
                        withoutKey -> new StoredKey(vertx, vault)
                                .claim(pool, process == null, withoutKey)
                                .map(Empty.VALUE)),
                KeyBus.DRAFT.serve(
                        bus,
                        empty -> vertx.executeBlocking(
                                () -> new KeyBus.Draft(vault.draft(), new Confidential(vault.reveal())), false)),
                KeyBus.KEEP.serve(
                        bus,
                        keys -> vertx.executeBlocking(
                                () -> {
                                    vault.keep(keys.text());
                                    return Empty.VALUE;
                                },
                                false)),
                KeyBus.SWITCH.serve(
                        bus, order -> writerOf(order.epoch()).compose(current -> current.switchKey(order))));
    }

    /** The session that has not written yet, or a new one. */
    private Future<Writer> standby(Sessions sessions) {
        if (writer != null && writer.isStandby()) return Future.succeededFuture(writer);
        abandon();
        long attempt = openings;
        return sessions.open().compose(session -> {
            if (attempt != openings) {
                session.close();
                return Future.failedFuture("A later session has replaced this one.");
            }
            writer = new Writer(vertx, session, vault, process);
            return Future.succeededFuture(writer);
        });
    }

    private void abandon() {
        if (writer != null) writer.end();
        writer = null;
        openings++;
    }

    private Future<Empty> commit(Commit commit, Pruner pruner) {
        return writerOf(commit.epoch())
                .compose(current -> current.commit(commit))
                .map(revision -> {
                    if (!commit.writes().events().isEmpty()) {
                        announceTokens(commit.writes().events(), revision);
                        StoreBus.COMMITTED.publish(vertx.eventBus(), revision);
                        StoreBus.TOUCHED.publish(
                                vertx.eventBus(),
                                StoreBus.Touched.by(commit.writes().events()));
                        pruner.committed(revision);
                    }
                    return Empty.VALUE;
                });
    }

    private void announceTokens(List<Event> events, long revision) {
        var names = new ArrayList<String>();
        for (Event event : events) {
            if (event.kind() == Kind.TOKEN && event.name() != null) names.add(event.name());
        }
        if (!names.isEmpty())
            StoreBus.TOKENS_CHANGED.publish(vertx.eventBus(), new StoreBus.TokensChanged(revision, List.copyOf(names)));
    }

    private Future<Writer> writerOf(long epoch) {
        return writer != null && writer.holds(epoch)
                ? Future.succeededFuture(writer)
                : Future.failedFuture("Epoch %d is over: its database session has ended.".formatted(epoch));
    }

    private Pool readers() {
        var tls = new TlsOffer(vertx);
        return PgBuilder.pool()
                .using(vertx)
                .connectingTo(() -> tls.settle(database.options("muster-reader")
                                .addProperty("statement_timeout", "15s")
                                // Which index suits a list depends on its values. It must be one that gives the order,
                                // even when the statistics still tell of an empty table.
                                .addProperty("plan_cache_mode", "force_custom_plan")
                                .addProperty("enable_sort", "off"))
                        .map(options -> options))
                .with(new PoolOptions()
                        .setMaxSize(READERS)
                        .setMaxWaitQueueSize(WAITING_READS)
                        .setConnectionTimeout(10)
                        .setIdleTimeout(20))
                // Frees the place of a connection whose other end vanished without a word.
                .with(new NetClientOptions().setConnectTimeout(5000).setReadIdleTimeout(60))
                .build();
    }
}
