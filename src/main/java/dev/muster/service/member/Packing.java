package dev.muster.service.member;

import dev.muster.bus.WireForm;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;

/**
 * Messages as they travel. Large ones are compressed: a pool or a dispatcher's orders shrink tenfold or more, and without the
 * optimizing compiler TLS takes far longer for a byte than zlib does.
 */
final class Packing {
    private static final int WORTH_IT = 2048;

    /** No JSON begins with zlib's first byte. */
    private static final byte ZLIB = 0x78;

    private Packing() {}

    static byte[] pack(Object message) {
        byte[] json = WireForm.write(message);
        if (json.length < WORTH_IT) return json;
        var packed = new ByteArrayOutputStream(json.length / 8);
        var fastest = new Deflater(Deflater.BEST_SPEED);
        try (var out = new DeflaterOutputStream(packed, fastest, 1 << 14)) {
            out.write(json);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        } finally {
            fastest.end();
        }
        return packed.toByteArray();
    }

    static Object unpack(byte[] bytes) {
        if (bytes[0] != ZLIB) return WireForm.read(bytes);
        try (var in = new InflaterInputStream(new ByteArrayInputStream(bytes))) {
            return WireForm.read(in.readAllBytes());
        } catch (IOException damaged) {
            throw new UncheckedIOException(damaged);
        }
    }
}
