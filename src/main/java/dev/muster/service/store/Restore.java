package dev.muster.service.store;

import dev.muster.model.Spelling;
import dev.muster.service.store.BackupFormat.Table;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.flywaydb.core.api.FlywayException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads a backup into a database, all or nothing. The new tables are made, filled and migrated in a schema of their own,
 * which takes the place of the old one in a last, short transaction. So no migration may name its schema. Its calls block.
 */
public final class Restore {
    static final String DRAFT = Database.SCHEMA + "_restoring";

    private static final int LOCK_ATTEMPTS = 20;
    private static final Logger LOG = LoggerFactory.getLogger(Restore.class);

    /** How far a database has come. */
    private record Mark(long epoch, long revision) {}

    private final Database database;
    private final Tables tables;

    private Restore(Database database, Tables tables) {
        this.database = database;
        this.tables = tables;
    }

    /**
     * Throws {@link BackupRefusal}.
     *
     * @param replace whether what the database holds may be lost
     * @param keyAtHand without the backup's key, the database takes that of the first server
     */
    public static void into(Database database, BackupFile backup, boolean replace, boolean keyAtHand)
            throws IOException, InterruptedException {
        backup.requireKnownSchema();
        try (Tables tables = connect(database)) {
            new Restore(database, tables).run(backup, replace, keyAtHand);
        } catch (SQLException | FlywayException failure) {
            throw new BackupRefusal(
                    "The backup could not be loaded into %s: %s. The database is as it was."
                            .formatted(database, Failures.describe(failure)),
                    failure);
        }
    }

    private static Tables connect(Database database) {
        try {
            return Tables.connect(database, "muster-restore");
        } catch (SQLException failure) {
            throw new BackupRefusal(Failures.cannotConnect(database, failure), failure);
        }
    }

    private void run(BackupFile backup, boolean replace, boolean keyAtHand)
            throws SQLException, IOException, InterruptedException {
        Schema.requireFit(database, tables);
        keepServersOut();
        if (tables.has(Tables.HISTORY)) {
            int found = (int) tables.number(Schema.VERSION_QUERY);
            if (found > Schema.VERSION) throw new BackupRefusal(Schema.tooNew(database, found));
        }
        if (!replace) requireEmpty();
        Mark target = tables.has("state") ? mark() : new Mark(0, 0);
        tables.run(
                "select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'");
        tables.run("drop schema if exists %1$s cascade; create schema %1$s".formatted(DRAFT));
        try {
            Schema.migrate(database, DRAFT, backup.head().schema());
            tables.use(DRAFT);
            Import.load(backup, tables);
            Schema.migrate(database, DRAFT, Schema.VERSION);
            movePast(target);
            if (!keyAtHand) tables.run("update state set key_fingerprint = '%s'".formatted(StoredKey.ANY));
            tables.run("analyze " + Tables.names(tables.saved()));
            swap();
        } catch (SQLException | IOException | RuntimeException failure) {
            discardDraft();
            throw failure;
        }
    }

    /** It never queues for the lock, which would keep a member of a running control plane from getting it. */
    private void keepServersOut() throws SQLException, InterruptedException {
        for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
            if (tables.number("select pg_try_advisory_lock(%d)::int".formatted(Sessions.LOCK)) == 1) return;
            Thread.sleep(50);
        }
        throw new BackupRefusal(
                "A Muster server, or another restore, is using the database %s. Stop every server of it first."
                        .formatted(database));
    }

    private void requireEmpty() throws SQLException {
        for (Table table : tables.saved()) {
            String name = Tables.quoted(table.name());
            if (table.name().equals("state")
                    || tables.number("select exists (select from %s)::int".formatted(name)) == 0) continue;
            String holds = tables.has("resources")
                    ? Spelling.count(tables.number("select count(*) from resources"), "resource")
                    : "the table " + name;
            throw new BackupRefusal(
                    "The database %s is not empty: it holds %s. Add --replace to lose all that it holds, or name another."
                            .formatted(database, holds));
        }
    }

    private Mark mark() throws SQLException {
        return new Mark(
                tables.number("select coalesce(max(epoch), 0) from state"),
                tables.number("select coalesce(max(revision), 0) from state"));
    }

    /**
     * The database that the backup came from went on after it, and may be lost, so only the clock is sure to be ahead of
     * what it issued. The events move along with the revision. The feed thus keeps its history and has no gap, and
     * whoever resumes from a revision of before is told that it is gone.
     */
    private void movePast(Mark target) throws SQLException {
        if (tables.number("select count(*) from state") != 1) throw new SQLException("it has no row of state");
        Mark saved = mark();
        long micros = tables.number("select floor(extract(epoch from now()) * 1000000)");
        long epoch = Math.max(micros / 1000, Math.max(saved.epoch(), target.epoch()) + 1);
        long shift = Math.max(micros, Math.max(saved.revision(), target.revision()) + 1);
        tables.run("update state set epoch = %d, revision = revision + %d".formatted(epoch, shift));
        // Unlike an update, this leaves no dead rows behind.
        tables.run("""
                alter table events alter revision type bigint using revision + %1$d,
                alter document type text using regexp_replace(document, '"revision":[0-9]+', '"revision":' || revision + %1$d)""".formatted(shift));
    }

    /** The tables are dropped first and by name, which fails rather than take along somebody's view of them. */
    private void swap() throws SQLException {
        tables.use(Database.SCHEMA);
        List<Table> old = tables.all();
        tables.run("begin; set local lock_timeout = '30s'");
        if (!old.isEmpty()) tables.run("drop table " + Tables.names(old));
        tables.run("drop schema if exists %1$s cascade; alter schema %2$s rename to %1$s"
                .formatted(Database.SCHEMA, DRAFT));
        try {
            tables.run("commit");
        } catch (SQLException unknown) {
            throw new BackupRefusal(
                    "The database %s did not confirm the last step: %s. It holds either what it held or the whole backup. Restore again, with --replace."
                            .formatted(database, Failures.describe(unknown)),
                    unknown);
        }
    }

    private void discardDraft() {
        try {
            tables.run("rollback");
            tables.run("drop schema if exists %s cascade".formatted(DRAFT));
        } catch (SQLException failure) {
            LOG.debug("The schema {} is left for the next restore", DRAFT, failure);
        }
    }
}
