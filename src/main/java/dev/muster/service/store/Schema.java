package dev.muster.service.store;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import java.sql.SQLException;
import org.flywaydb.core.Flyway;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks that a database can hold the store, and brings its tables up to date. */
final class Schema {
    /** The number of the last file in {@code db/migration}. */
    static final int VERSION = 4;

    static final String VERSION_QUERY =
            "select coalesce(max(version::int), 0) from flyway_schema_history where success";

    private static final int OLDEST_POSTGRES = 15;
    private static final Logger LOG = LoggerFactory.getLogger(Schema.class);

    private Schema() {}

    /** The session must hold the writer's lock, so that a schema changes under no server but a fellow member. */
    static Future<Void> prepare(Vertx vertx, Database database, SqlConnection session) {
        // Members that start together take turns.
        long turn = Sessions.LOCK + 1;
        return session.query("select pg_advisory_lock(%d)".formatted(turn))
                .execute()
                .compose(locked -> prepareInTurn(vertx, database, session))
                .compose(prepared -> session.query("select pg_advisory_unlock(%d)".formatted(turn))
                        .execute())
                .mapEmpty();
    }

    private static Future<Void> prepareInTurn(Vertx vertx, Database database, SqlConnection session) {
        return session.query("""
                        select current_setting('server_version_num')::int / 10000 as major,
                               current_setting('server_encoding') as encoding,
                               current_setting('fsync')::boolean as fsync,
                               to_regclass('flyway_schema_history') is not null as migrated""")
                .execute()
                .map(rows -> requireFit(database, rows.iterator().next()))
                .compose(server -> server.getBoolean("migrated") ? version(session) : Future.succeededFuture(0))
                .compose(found -> upgrade(vertx, database, found));
    }

    /** Blocks. */
    static void requireFit(Database database, Tables tables) throws SQLException {
        requireFit(
                database,
                (int) tables.number("show server_version_num") / 10_000,
                tables.texts("show server_encoding").get(0));
    }

    private static void requireFit(Database database, int major, String encoding) {
        if (major < OLDEST_POSTGRES) {
            throw new IllegalStateException("The database %s runs PostgreSQL %d. Use version %d or later."
                    .formatted(database, major, OLDEST_POSTGRES));
        }
        if (!encoding.equals("UTF8")) {
            throw new IllegalStateException(
                    "The database %s has the encoding %s, which cannot hold every text. Create it with ENCODING 'UTF8'."
                            .formatted(database, encoding));
        }
    }

    private static Row requireFit(Database database, Row server) {
        requireFit(database, server.getInteger("major"), server.getString("encoding"));
        if (!server.getBoolean("fsync")) {
            LOG.warn(
                    "The database {} has fsync off, so a power cut can lose acknowledged writes. Turn it on.",
                    database);
        }
        return server;
    }

    private static Future<Integer> version(SqlConnection session) {
        return session.query(VERSION_QUERY)
                .execute()
                .map(rows -> rows.iterator().next().getInteger(0));
    }

    /** Flyway takes a second to find that there is nothing to do, so it runs only when there is. */
    private static Future<Void> upgrade(Vertx vertx, Database database, int found) {
        if (found == VERSION) return Future.succeededFuture();
        if (found > VERSION) return Future.failedFuture(tooNew(database, found));
        return vertx.executeBlocking(() -> migrate(database, Database.SCHEMA, VERSION))
                .recover(cause -> Future.failedFuture(
                        "The tables in %s could not be set up: %s. Check that the user may create the schema `%s`."
                                .formatted(database, Failures.describe(cause), Database.SCHEMA)))
                .mapEmpty();
    }

    /** Blocks. Gives the number of migrations that it took. */
    static int migrate(Database database, String schema, int version) {
        return Flyway.configure(Schema.class.getClassLoader())
                .dataSource(database.dataSource())
                .schemas(schema)
                .target(Integer.toString(version))
                .locations("classpath:db/migration")
                .failOnMissingLocations(true)
                .loggers("slf4j")
                .load()
                .migrate()
                .migrationsExecuted;
    }

    static String tooNew(Database database, int found) {
        return "The database %s has schema version %d, but this Muster knows only up to %d. Run the newer Muster that wrote it."
                .formatted(database, found, VERSION);
    }
}
