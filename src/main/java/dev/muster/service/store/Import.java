package dev.muster.service.store;

import dev.muster.service.store.BackupFormat.Head;
import dev.muster.service.store.BackupFormat.Table;
import java.io.DataInput;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.postgresql.copy.CopyIn;

/**
 * Puts the rows of a backup into tables of its own schema version, in one transaction. A name from the file only picks
 * among the names that the database has, and rows go in as the data of a COPY, so nothing in the file is run as SQL.
 */
final class Import {
    private static final String FOREIGN_KEYS = """
            select format('%s', conrelid::regclass, conname, pg_get_constraintdef(oid)) from pg_constraint
            where contype = 'f' and conparentid = 0 and connamespace = current_schema()::regnamespace""";

    private static final String CATCH_UP_SEQUENCES = """
            select format('select setval(%L, max(%I)) from %I', sequence, column_name, table_name)
            from information_schema.columns, pg_get_serial_sequence(format('%I.%I', table_schema, table_name), column_name) as sequence
            where table_schema = current_schema() and sequence is not null""";

    private Import() {}

    /** After a failure the session is of no more use, and nothing is committed. The file is checked once more on the way. */
    static void load(BackupFile backup, Tables tables) throws IOException, SQLException {
        try (var frames = new FrameReader(backup.path())) {
            frames.begin();
            if (!frames.take(BackupFormat.HEAD, Head::read).equals(backup.head()))
                throw frames.damaged("it has changed since it was checked");
            tables.run("begin");
            // Without foreign keys, the order of the tables does not matter.
            List<String> addKeys = tables.texts(FOREIGN_KEYS.formatted("alter table %s add constraint %I %s"));
            for (String drop : tables.texts(FOREIGN_KEYS.formatted("alter table %s drop constraint %I")))
                tables.run(drop);
            var empty = new ArrayList<>(tables.saved());
            tables.run("truncate " + Tables.names(empty));
            while (frames.isAt(BackupFormat.TABLE)) {
                Table table = frames.take(BackupFormat.TABLE, Table::read);
                if (!empty.removeIf(known -> isSame(known, table)))
                    throw misfit(backup, "it has a table %s that is unknown, repeated, or of other columns", table);
                fill(tables, table, frames);
            }
            frames.end();
            if (!empty.isEmpty()) throw misfit(backup, "it lacks the table %s", empty.get(0));
            for (String add : addKeys) tables.run(add);
            for (String catchUp : tables.texts(CATCH_UP_SEQUENCES)) tables.run(catchUp);
            tables.run("commit");
        }
    }

    private static boolean isSame(Table known, Table named) {
        return known.name().equals(named.name()) && Set.copyOf(known.columns()).equals(Set.copyOf(named.columns()));
    }

    private static void fill(Tables tables, Table table, FrameReader frames) throws IOException, SQLException {
        CopyIn copy = tables.copying().copyIn("copy %s from stdin".formatted(Tables.withColumns(table)));
        long loaded;
        try {
            while (frames.isAt(BackupFormat.ROWS)) {
                byte[] text = frames.take(BackupFormat.ROWS);
                copy.writeToCopy(text, 0, text.length);
            }
            loaded = copy.endCopy();
        } finally {
            if (copy.isActive()) copy.cancelCopy();
        }
        long stated = frames.take(BackupFormat.COUNT, DataInput::readLong);
        if (loaded != stated)
            throw frames.damaged(
                    "its table %s has %d rows, and should have %d".formatted(table.name(), loaded, stated));
    }

    private static BackupRefusal misfit(BackupFile backup, String how, Table table) {
        return new BackupRefusal(
                "%s does not fit its schema version %d: %s. Use a backup of a schema that only Muster has changed."
                        .formatted(
                                backup.path(), backup.head().schema(), how.replace("%s", Tables.quoted(table.name()))));
    }
}
