package dev.muster.service.store;

import dev.muster.bus.StoreBus;
import dev.muster.core.member.Beat;
import dev.muster.format.Json;
import dev.muster.model.Member;
import dev.muster.model.Roll;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stores a member's beats. It has a session and an event loop of its own, so that no commit or read holds one up. */
public final class RollVerticle extends VerticleBase {
    private static final String UNTIL = "now() + $5 * interval '1 millisecond'";

    /** One statement, so that a member that freezes holds no lock. */
    private static final String BEAT = """
            with placed as (
                insert into members values ($1, $2, case when $6 then '-infinity' else %1$s end, $3)
                on conflict (name) do update set process = $2, expires_at = excluded.expires_at, document = $3
                where members.process = $2 or members.expires_at <= now() returning name),
            released as (update lease set expires_at = '-infinity' where holder = $2 and expires_at > now() and not $4)
            insert into lease (holder, expires_at) select $2, %1$s from placed
            where $4 and not exists (select from lease where holder <> $2 and expires_at > now())
            on conflict (only_row) do update set holder = $2, expires_at = excluded.expires_at
            where lease.holder = $2 or lease.expires_at <= now()""".formatted(UNTIL);

    private static final String READ = """
            select revision, (select holder from lease where expires_at > now()),
                array(select document from members where expires_at > now() order by name) from state""";

    private final Database database;
    private @Nullable Future<SqlConnection> session;

    public RollVerticle(Database database) {
        this.database = database;
    }

    static Future<Roll> read(SqlClient client) {
        return client.preparedQuery(READ).execute().map(rows -> {
            Row row = rows.iterator().next();
            List<Member> members = Stream.of(row.getArrayOfStrings(2))
                    .map(json -> Json.read(json, Member.class))
                    .toList();
            return new Roll(members, row.getString(1), row.getLong(0));
        });
    }

    @Override
    public Future<?> start() {
        var sessions = Sessions.ofMember(vertx, database, "roll");
        return StoreBus.BEAT.serve(vertx.eventBus(), beat -> {
            Future<SqlConnection> used = session != null ? session : sessions.open();
            session = used;
            return used.compose(open -> store(open, beat))
                    .timeout(beat.lease().toMillis(), TimeUnit.MILLISECONDS)
                    .recover(cause -> {
                        session = null;
                        used.onSuccess(SqlConnection::close);
                        return Future.failedFuture(
                                cause instanceof TimeoutException
                                        ? "it does not answer in time"
                                        : Failures.describe(cause));
                    });
        });
    }

    private static Future<Roll> store(SqlConnection open, Beat beat) {
        Member.Card card = beat.self().card();
        // Without a handler, the driver prints to standard error.
        open.exceptionHandler(toldByTheNextBeat -> {});
        return open.preparedQuery(BEAT)
                .execute(Tuple.of(
                        card.name(),
                        card.process(),
                        Json.store(beat.self()),
                        beat.wantsLease(),
                        (double) beat.lease().toMillis(),
                        beat.last()))
                .compose(stored -> read(open));
    }
}
