package dev.muster.service.store;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UTFDataFormatException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/** Reads the frames of a {@link BackupFormat backup}, one at a time. Throws {@link BackupRefusal} at any flaw. */
final class FrameReader implements AutoCloseable {
    private static final Pattern FIRST_LINE = Pattern.compile(BackupFormat.MAGIC + "([1-9][0-9]{0,5})\n");
    private static final int LONGEST_LINE = 32;

    interface Content<T> {
        T read(DataInput in) throws IOException;
    }

    private final Path file;
    private final MessageDigest checksum = BackupFormat.checksum();
    private final DataInputStream in;
    private byte letter;
    private byte[] content = {};

    FrameReader(Path file) throws IOException {
        this.file = file;
        in = new DataInputStream(new DigestInputStream(new BufferedInputStream(Files.newInputStream(file)), checksum));
    }

    /** Reads the first line, and stands at the first frame. */
    void begin() throws IOException {
        var line = new StringBuilder();
        for (int next = in.read(); next >= 0; next = in.read()) {
            line.append((char) next);
            if (next == '\n' || line.length() == LONGEST_LINE) break;
        }
        Matcher first = FIRST_LINE.matcher(line);
        if (!first.matches())
            throw new BackupRefusal(
                    "%s is not a Muster backup. Name a file that `muster backup` wrote.".formatted(file));
        if (Integer.parseInt(first.group(1)) > BackupFormat.VERSION) {
            throw new BackupRefusal(
                    "%s has backup format %s, but this Muster reads only up to %d. Use the newer Muster that wrote it."
                            .formatted(file, first.group(1), BackupFormat.VERSION));
        }
        advance();
    }

    static boolean beginsLikeABackup(Path file) throws IOException {
        try (InputStream start = Files.newInputStream(file)) {
            return BackupFormat.MAGIC.equals(
                    new String(start.readNBytes(BackupFormat.MAGIC.length()), StandardCharsets.ISO_8859_1));
        }
    }

    boolean isAt(byte wanted) {
        return letter == wanted;
    }

    byte[] take(byte wanted) throws IOException {
        if (!isAt(wanted)) throw damaged("its parts are out of order");
        byte[] taken = content;
        advance();
        return taken;
    }

    <T> T take(byte wanted, Content<T> reader) throws IOException {
        try {
            return reader.read(new DataInputStream(new ByteArrayInputStream(take(wanted))));
        } catch (EOFException | UTFDataFormatException garbled) {
            throw damaged("a part of it cannot be read");
        }
    }

    void end() throws IOException {
        if (!isAt(BackupFormat.END)) throw damaged("its parts are out of order");
        byte[] computed = checksum.digest();
        byte[] stated = in.readNBytes(computed.length);
        if (stated.length < computed.length) throw cutShort();
        if (!MessageDigest.isEqual(computed, stated)) throw damaged("its checksum does not match");
        if (in.read() >= 0) throw damaged("it goes on after its end");
    }

    BackupRefusal damaged(String how) {
        return new BackupRefusal("%s is damaged: %s. Use another copy of it, or another backup.".formatted(file, how));
    }

    @Override
    public void close() throws IOException {
        in.close();
    }

    private void advance() throws IOException {
        byte[] packed;
        try {
            letter = in.readByte();
            int length = in.readInt();
            if (length < 0 || length > 2 * BackupFormat.MOST_BYTES) throw damaged("a part has an impossible length");
            packed = new byte[length];
            in.readFully(packed);
        } catch (EOFException early) {
            throw cutShort();
        }
        try (var unpacked = new InflaterInputStream(new ByteArrayInputStream(packed))) {
            content = unpacked.readNBytes(BackupFormat.MOST_BYTES + 1);
        } catch (ZipException | EOFException garbled) {
            throw damaged("a part of it cannot be unpacked");
        }
        if (content.length > BackupFormat.MOST_BYTES) throw damaged("a part has an impossible length");
    }

    private BackupRefusal cutShort() {
        return damaged("it is cut short");
    }
}
