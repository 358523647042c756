package dev.muster.service.store;

import java.io.ByteArrayOutputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/** Makes the bytes of a {@link BackupFormat backup}, and holds them until they are taken. */
final class FrameWriter {
    interface Content {
        void write(DataOutput out) throws IOException;
    }

    private final MessageDigest checksum = BackupFormat.checksum();
    private final ByteArrayOutputStream pending = new ByteArrayOutputStream();

    FrameWriter() {
        put((BackupFormat.MAGIC + BackupFormat.VERSION + "\n").getBytes(StandardCharsets.US_ASCII));
    }

    void frame(byte letter, Content content) throws IOException {
        var packed = new ByteArrayOutputStream();
        var deflater = new Deflater(Deflater.BEST_SPEED);
        try (var out = new DataOutputStream(new DeflaterOutputStream(packed, deflater, 16 << 10))) {
            content.write(out);
        } finally {
            deflater.end();
        }
        put(ByteBuffer.allocate(1 + Integer.BYTES)
                .put(letter)
                .putInt(packed.size())
                .array());
        put(packed.toByteArray());
    }

    void rows(byte[] text) throws IOException {
        for (int at = 0; at < text.length; at += BackupFormat.MOST_BYTES) {
            int from = at;
            frame(
                    BackupFormat.ROWS,
                    out -> out.write(text, from, Math.min(BackupFormat.MOST_BYTES, text.length - from)));
        }
    }

    void end() throws IOException {
        frame(BackupFormat.END, out -> {});
        pending.writeBytes(checksum.digest());
    }

    byte[] take() {
        byte[] bytes = pending.toByteArray();
        pending.reset();
        return bytes;
    }

    private void put(byte[] bytes) {
        checksum.update(bytes);
        pending.writeBytes(bytes);
    }
}
