package dev.muster.service.store;

import dev.muster.service.store.BackupFormat.Head;
import dev.muster.service.store.BackupFormat.Table;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyOut;

/**
 * One backup in the making, from one read-only transaction. The database sends rows only as fast as they are taken, so
 * one piece is in memory at a time. Its calls block.
 */
final class Export {
    private static final int PIECE_BYTES = 512 << 10;

    private final Tables tables;
    private final FrameWriter frames = new FrameWriter();
    private final Deque<Table> waiting = new ArrayDeque<>();
    private @Nullable CopyOut copy;
    private volatile boolean over;

    private Export(Tables tables) {
        this.tables = tables;
    }

    static Export begin(Database database, Vault vault) throws SQLException, IOException {
        var export = new Export(Tables.connect(database, "muster-backup"));
        try {
            export.takeSnapshot(vault);
            return export;
        } catch (SQLException | IOException | RuntimeException failure) {
            export.end();
            throw failure;
        }
    }

    synchronized byte[] next() throws SQLException, IOException {
        if (copy == null && !waiting.isEmpty()) {
            Table table = waiting.remove();
            frames.frame(BackupFormat.TABLE, table::write);
            copy = tables.copying().copyOut("copy %s to stdout".formatted(Tables.withColumns(table)));
        }
        if (copy != null) {
            readOn(copy);
        } else {
            frames.end();
            over = true;
        }
        return frames.take();
    }

    /** Whether the last piece has been given. */
    boolean isOver() {
        return over;
    }

    /** Also while {@link #next} waits, which then fails. */
    void end() throws SQLException {
        if (over) tables.close();
        else tables.abort();
    }

    /** The time limits free the transaction of a server that froze or vanished. The lock keeps out only migrations. */
    private void takeSnapshot(Vault vault) throws SQLException, IOException {
        tables.run(
                "set idle_in_transaction_session_timeout = '2min'; set tcp_user_timeout = '2min'; set lock_timeout = '10s'");
        tables.run("begin isolation level repeatable read, read only");
        List<Table> saved = tables.saved();
        tables.run("lock %s in access share mode".formatted(Tables.names(saved)));
        waiting.addAll(saved);
        var head = new Head(
                (int) tables.number(Schema.VERSION_QUERY),
                Instant.ofEpochSecond(tables.number("select floor(extract(epoch from now()))")),
                Objects.requireNonNullElse(
                        tables.texts("select nullif(key_fingerprint, '') from state")
                                .get(0),
                        vault.fingerprint()),
                tables.number("select " + Sealed.COUNT));
        frames.frame(BackupFormat.HEAD, head::write);
    }

    private void readOn(CopyOut rows) throws SQLException, IOException {
        var text = new ByteArrayOutputStream();
        boolean more = true;
        while (more && text.size() < PIECE_BYTES) {
            byte[] row = rows.readFromCopy();
            more = row != null;
            if (row != null) text.writeBytes(row);
        }
        frames.rows(text.toByteArray());
        if (more) return;
        frames.frame(BackupFormat.COUNT, out -> out.writeLong(rows.getHandledRowCount()));
        copy = null;
    }
}
