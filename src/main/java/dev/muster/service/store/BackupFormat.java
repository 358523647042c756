package dev.muster.service.store;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * The layout of a backup file. Every later release must read it, so a change takes a new {@link #VERSION}.
 *
 * <pre>
 * file  = "muster-backup 1\n" HEAD (TABLE ROWS* COUNT)* END sha256-of-all-before
 * frame = letter:1 length:4 zlib-stream:length
 * </pre>
 *
 * Numbers and names are as {@link DataOutput} writes them. The ROWS of a table, joined, are the text of PostgreSQL's COPY.
 */
final class BackupFormat {
    static final String MAGIC = "muster-backup ";
    static final int VERSION = 1;

    /** Of what one frame holds, before compression. */
    static final int MOST_BYTES = 1 << 20;

    static final byte HEAD = 'H';
    static final byte TABLE = 'T';
    static final byte ROWS = 'R';
    static final byte COUNT = 'C';
    static final byte END = 'E';

    private BackupFormat() {}

    /**
     * What a backup is of.
     *
     * @param keyFingerprint that of the server's encryption key
     * @param secrets how many rows need that key
     */
    record Head(int schema, Instant takenAt, String keyFingerprint, long secrets) {
        static Head read(DataInput in) throws IOException {
            return new Head(in.readInt(), Instant.ofEpochMilli(in.readLong()), in.readUTF(), in.readLong());
        }

        void write(DataOutput out) throws IOException {
            out.writeInt(schema);
            out.writeLong(takenAt.toEpochMilli());
            out.writeUTF(keyFingerprint);
            out.writeLong(secrets);
        }
    }

    record Table(String name, List<String> columns) {
        static Table read(DataInput in) throws IOException {
            String name = in.readUTF();
            var columns = new ArrayList<String>();
            for (int left = in.readUnsignedShort(); left > 0; left--) columns.add(in.readUTF());
            return new Table(name, List.copyOf(columns));
        }

        void write(DataOutput out) throws IOException {
            out.writeUTF(name);
            out.writeShort(columns.size());
            for (String column : columns) out.writeUTF(column);
        }
    }

    static MessageDigest checksum() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("Every JDK has SHA-256.", impossible);
        }
    }
}
