package dev.muster.service.store;

import dev.muster.core.Snapshot;
import dev.muster.core.Writes;
import dev.muster.format.Json;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Profile;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.RowSet;
import io.vertx.sqlclient.SqlConnection;
import io.vertx.sqlclient.Tuple;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A copy of all that is stored. It catches up by reading again what the table {@code changes} names, and reads everything
 * when that table does not lead without a break from the copy to the present: at first, after a long absence, or after a
 * restore.
 */
final class Mirror {
    static final long CHANGES_KEPT = 10_000;

    /** A member that freezes meanwhile must not hold up vacuum or a migration for good. */
    private static final String BEGIN =
            "begin isolation level repeatable read read only; set local idle_in_transaction_session_timeout = '30s'";

    private static final String ALL = "select " + Rows.COLUMNS_WITH_SECRETS + " from resources";
    private static final String CHANGED = """
            select %s, named.line from (
                select distinct line from changes, string_to_table(changes.resources, E'\\n') line where number > %%d) named
            left join resources on (kind, namespace, name) = (split_part(line, ' ', 1), split_part(line, ' ', 2), split_part(line, ' ', 3))""".formatted(Rows.COLUMNS_WITH_SECRETS);

    /** With the number of the latest change. */
    private record Position(long epoch, long revision, long change) {
        static final Position NOWHERE = new Position(-1, 0, Long.MAX_VALUE);
    }

    /** What was read at one moment. */
    private record Reading(
            Position position,
            boolean whole,
            List<Resource> present,
            List<String> absent,
            List<Profile> unregistrations) {}

    private final Vertx vertx;
    private final Vault vault;
    private final Map<Kind, Map<Key, Resource>> resources = new EnumMap<>(Kind.class);
    private List<Profile> unregistrations = List.of();
    private Position position = Position.NOWHERE;

    Mirror(Vertx vertx, Vault vault) {
        this.vertx = vertx;
        this.vault = vault;
    }

    /** What a commit changes, as {@code changes} has it. */
    static byte[] list(Writes writes) {
        var lines = new StringJoiner("\n");
        writes.saved()
                .forEach(saved ->
                        lines.add(line(saved.resource().kind(), saved.resource().key())));
        writes.removed().forEach(gone -> lines.add(line(gone.kind(), gone.key())));
        return lines.toString().getBytes(StandardCharsets.UTF_8);
    }

    /** A failure leaves the copy as it was, and the session unusable. */
    Future<Void> catchUp(SqlConnection session) {
        Position from = position;
        return session.query(BEGIN)
                .execute()
                .compose(begun -> session.query(
                                "select epoch, revision, (select coalesce(max(number), 0) from changes), key_fingerprint from state")
                        .execute())
                .map(rows -> rows.iterator().next())
                .compose(row -> new StoredKey(vertx, vault)
                        .follow(row.getString(3))
                        .map(new Position(row.getLong(0), row.getLong(1), row.getLong(2))))
                .compose(to -> to.equals(from) ? Future.<Reading>succeededFuture() : read(session, from, to))
                .compose(reading -> session.query("commit").execute().map(committed -> reading))
                .compose(reading -> {
                    if (!position.equals(from))
                        return Future.failedFuture("Another session has read the fleet meanwhile.");
                    if (reading != null) take(reading);
                    return Future.succeededFuture();
                });
    }

    long lastChange() {
        return position.change();
    }

    /** Empties the copy. Resources come by kind, in the order in which kinds depend on each other. */
    Snapshot handOver() {
        var all = new ArrayList<Resource>();
        resources.values().forEach(ofKind -> all.addAll(ofKind.values()));
        var snapshot = new Snapshot(position.revision(), all, unregistrations);
        resources.clear();
        position = Position.NOWHERE;
        return snapshot;
    }

    private Future<Reading> read(SqlConnection session, Position from, Position to) {
        return session.preparedQuery("select epoch_before, epoch from changes where number > $1 order by number")
                .execute(Tuple.of(from.change()))
                .map(steps -> new Reading(
                        to, !leads(from, steps, to), new ArrayList<>(), new ArrayList<>(), new ArrayList<>()))
                .compose(reading -> {
                    var loader = new Loader(vertx, session);
                    return loader.read(reading.whole() ? ALL : CHANGED.formatted(from.change()), row -> {
                                if (row.getString(0) == null) reading.absent().add(row.getString("line"));
                                else reading.present().add(Rows.readWithSecrets(row, vault));
                            })
                            .compose(done -> loader.read(
                                    "select document from unregistrations",
                                    row -> reading.unregistrations().add(Json.read(row.getString(0), Profile.class))))
                            .map(reading);
                });
    }

    private static boolean leads(Position from, RowSet<Row> steps, Position to) {
        long epoch = from.epoch();
        for (Row step : steps) {
            if (step.getLong(0) != epoch) return false;
            epoch = step.getLong(1);
        }
        return steps.size() > 0 && steps.size() == to.change() - from.change() && epoch == to.epoch();
    }

    private void take(Reading reading) {
        if (reading.whole()) resources.clear();
        for (Resource resource : reading.present()) ofKind(resource.kind()).put(resource.key(), resource);
        for (String line : reading.absent()) {
            String[] words = line.split(" ", -1);
            Stream.of(Kind.values())
                    .filter(kind -> Spelling.of(kind).equals(words[0]))
                    .forEach(kind -> ofKind(kind).remove(new Key(words[1], words[2])));
        }
        unregistrations = reading.unregistrations();
        position = reading.position();
    }

    private Map<Key, Resource> ofKind(Kind kind) {
        return resources.computeIfAbsent(kind, none -> new LinkedHashMap<>());
    }

    private static String line(Kind kind, Key key) {
        return Spelling.of(kind) + " " + key.namespace() + " " + key.name();
    }
}
