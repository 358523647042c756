package dev.muster.service.store;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;

/** Raises the epoch, which ends the right to write of whoever had it. */
final class Takeover {
    /** The epoch is never behind the clock, so that of a database restored from a backup passes all that clusters have seen. */
    private static final String RAISE =
            "update state set epoch = greatest(epoch + 1, extract(epoch from now()) * 1000)";

    private static final String RETURNING = " returning installation, epoch";
    private static final String HELD =
            "exists (select from lease where holder = $1 and expires_at > clock_timestamp())";

    /** A frozen writer may be in the middle of a transaction, and hold the row that fences. */
    private static final String END_OTHERS = """
            select pg_terminate_backend(pid) from pg_stat_activity
            where datname = current_database() and starts_with(application_name, '%s') and pid <> pg_backend_pid() and %s""".formatted(Sessions.WRITER, HELD);

    private static final String NOTE =
            "insert into changes select coalesce(max(number), 0) + 1, $1, $2, '' from changes";

    private Takeover() {}

    /** For a server that has the database to itself. Gives the installation and the epoch. */
    static Future<Row> alone(SqlConnection session) {
        return session.query(RAISE + RETURNING)
                .execute()
                .map(rows -> rows.iterator().next());
    }

    /** Fails unless that process has the lease. */
    static Future<Row> byMember(SqlConnection session, String process) {
        return session.preparedQuery("select set_config('application_name', $1, false)")
                .execute(Tuple.of(Sessions.WRITER + process))
                .compose(named -> session.preparedQuery(END_OTHERS).execute(Tuple.of(process)))
                .compose(ended -> session.query("begin").execute())
                .compose(begun ->
                        session.query("select epoch from state for update").execute())
                .compose(before ->
                        raise(session, process, before.iterator().next().getLong(0)))
                .compose(state -> session.query("commit").execute().map(state));
    }

    private static Future<Row> raise(SqlConnection session, String process, long before) {
        return session.preparedQuery(RAISE + " where " + HELD + RETURNING)
                .execute(Tuple.of(process))
                .compose(rows -> {
                    if (rows.size() == 0) return Future.failedFuture("This member does not have the lease.");
                    Row state = rows.iterator().next();
                    return session.preparedQuery(NOTE)
                            .execute(Tuple.of(before, state.getLong("epoch")))
                            .compose(noted -> session.query(
                                            "delete from changes where number <= (select max(number) from changes) - "
                                                    + Mirror.CHANGES_KEPT)
                                    .execute())
                            .map(state);
                });
    }
}
