package dev.muster.service.store;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.pgclient.PgConnection;
import io.vertx.pgclient.PgException;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/**
 * Opens lasting sessions, one after another. Each holds an advisory lock for as long as it lives, so a second server is
 * refused while the first is there, and gets in as soon as the first has died. Members share that lock.
 */
final class Sessions {
    /** "muster" in ASCII. */
    static final long LOCK = 0x6d7573746572L;

    /** The name of every session that may write begins with this. */
    static final String WRITER = "muster-writer-";

    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final int CONNECT_SECONDS = 10;

    private final Vertx vertx;
    private final Database database;
    private final TlsOffer tls;
    private final String name;
    private final boolean shared;

    private Sessions(Vertx vertx, Database database, String prefix, boolean shared) {
        this.name = prefix + UUID.randomUUID();
        this.shared = shared;
        this.vertx = vertx;
        this.database = database;
        this.tls = new TlsOffer(vertx);
    }

    static Sessions alone(Vertx vertx, Database database) {
        return new Sessions(vertx, database, WRITER, false);
    }

    static Sessions ofMember(Vertx vertx, Database database, String job) {
        return new Sessions(vertx, database, "muster-" + job + "-", true);
    }

    /** Ends the earlier session, if the database still has it. */
    Future<SqlConnection> open() {
        return connect().compose(session -> lock(session).map(session).onFailure(cause -> session.close()));
    }

    private Future<SqlConnection> connect() {
        Future<SqlConnection> attempt = tls.settle(options())
                .compose(options -> PgConnection.connect(vertx, options))
                .map(session -> session);
        return attempt.timeout(CONNECT_SECONDS, TimeUnit.SECONDS).recover(cause -> {
            attempt.onSuccess(SqlConnection::close);
            return Future.failedFuture(Failures.cannotConnect(database, cause));
        });
    }

    private PgConnectOptions options() {
        return database.options(name)
                // The lock of a server whose machine vanished is free within half a minute.
                .addProperty("tcp_keepalives_idle", "10")
                .addProperty("tcp_keepalives_interval", "5")
                .addProperty("tcp_keepalives_count", "3")
                .addProperty("tcp_user_timeout", "25000")
                .addProperty("idle_session_timeout", "0")
                // One plan serves every commit. Made while the tables are empty, it must still use their keys.
                .addProperty("plan_cache_mode", "force_generic_plan")
                .addProperty("enable_seqscan", "off")
                .addProperty("enable_hashjoin", "off")
                .addProperty("enable_mergejoin", "off");
    }

    /** The wait lets the session of a killed server finish the statement that it was in. */
    private Future<?> lock(SqlConnection session) {
        return session.preparedQuery(
                        "select pg_terminate_backend(pid) from pg_stat_activity where application_name = $1 and pid <> pg_backend_pid()")
                .execute(Tuple.of(name))
                .compose(ended -> session.query("""
                                select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off';
                                set local lock_timeout = '3s';
                                select pg_advisory_lock%s(%d)""".formatted(shared ? "_shared" : "", LOCK))
                        .execute())
                .timeout(CONNECT_SECONDS, TimeUnit.SECONDS)
                .recover(cause -> Future.failedFuture(explain(cause)));
    }

    private String explain(Throwable cause) {
        return cause instanceof PgException refusal && LOCK_NOT_AVAILABLE.equals(refusal.getSqlState())
                ? "Another Muster server is using the database %s. Stop that one, give this one a database of its own, or start all of them with --clustered."
                        .formatted(database)
                : "Cannot open a session on the database %s: %s.".formatted(database, Failures.describe(cause));
    }
}
