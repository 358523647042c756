package dev.muster.service.store;

import static dev.muster.model.KeyRotation.shown;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.SqlClient;
import io.vertx.sqlclient.Tuple;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The database's word on which key seals it, and whether this server may go on with the keys that it has. The fingerprint is
 * null in a database that has never had one, and {@link #ANY} after a restore without the key.
 */
record StoredKey(Vertx vertx, Vault vault) {
    static final String ANY = "";

    private static final String STATE = """
            select key_fingerprint, %s, exists (select from members where expires_at > now()) from state""".formatted(Sealed.COUNT);
    private static final int SAMPLES = 100;

    /** Fails unless this server has the key. */
    Future<Void> follow(@Nullable String fingerprint) {
        if (fingerprint == null || fingerprint.equals(ANY) || fingerprint.equals(vault.fingerprint()))
            return Future.succeededFuture();
        return vertx.executeBlocking(() -> vault.sealWith(fingerprint), false)
                .compose(has -> has
                        ? Future.succeededFuture()
                        : Future.failedFuture(
                                "The database is now encrypted with the key %s, which this server's encryption.key lacks. Copy that file from a member that took part in the rotation."
                                        .formatted(shown(fingerprint))));
    }

    /** A member never replaces a fingerprint unasked, since the others go by it even while nothing is sealed. */
    Future<Void> claim(SqlClient database, boolean alone, boolean withoutKey) {
        return database.query(STATE).execute().compose(rows -> {
            Row state = rows.iterator().next();
            String stored = state.getString(0);
            if (stored != null && vault.has(stored)) return follow(stored);
            boolean nothingSealed = state.getLong(1) == 0;
            boolean othersRun = state.getBoolean(2) && !alone;
            boolean free =
                    ANY.equals(stored) || (nothingSealed && (alone || stored == null)) || (withoutKey && !othersRun);
            return (free || stored != null ? Future.succeededFuture(free) : opensSome(database))
                    .compose(may -> may ? replace(database, stored) : Future.failedFuture(refusal(stored, othersRun)))
                    // Of members that start together, the first one's key counts.
                    .compose(won -> won ? Future.succeededFuture() : claim(database, alone, false));
        });
    }

    private Future<Boolean> opensSome(SqlClient database) {
        Sealed secrets = Sealed.SECRETS;
        return database.query(secrets.query() + " limit " + SAMPLES)
                .execute()
                .map(rows -> rows.size() == 0
                        || StreamSupport.stream(rows.spliterator(), false)
                                .anyMatch(row -> vault.open(secrets.owner(row.getString(2)), row.getString(1))
                                        .isPresent()));
    }

    private Future<Boolean> replace(SqlClient database, @Nullable String stored) {
        return database.preparedQuery(
                        "update state set key_fingerprint = $1 where key_fingerprint is not distinct from $2")
                .execute(Tuple.of(vault.fingerprint()).addString(stored))
                .map(updated -> updated.rowCount() == 1);
    }

    private String refusal(@Nullable String stored, boolean othersRun) {
        return "The database is encrypted with %s, and this server's encryption.key does not have it: its latest is %s. %s"
                .formatted(
                        stored == null ? "another key" : "the key " + shown(stored),
                        shown(vault.fingerprint()),
                        othersRun
                                ? "Copy that file from the data directory of a running member, and start again."
                                : "Put the file of the server that last used the database into the data directory. If it is lost, start once with --without-key, and apply the Secrets and ProviderConfigs again.");
    }
}
