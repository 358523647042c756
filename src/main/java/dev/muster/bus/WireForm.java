package dev.muster.bus;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Objects;

/**
 * A message between members, as JSON that names its own types. It holds secrets in the clear.
 *
 * <p>A record is {@code [TYPE, FIELD...]}. At its first use, a type is its name with the names of its fields; later it is a
 * number. So members of two releases understand each other: a field that the reader lacks is skipped, and one that the writer
 * lacked is null, zero or empty. A value that is in the message twice is written once, and is one object again when read.
 */
public final class WireForm {
    static final String LIST = "list";
    static final String SET = "set";
    static final String MAP = "map";
    static final String AGAIN = "again";
    static final String ENUM = "enum";
    static final String LONG = "long";
    static final String DOUBLE = "double";
    static final String INSTANT = "instant";
    static final String DURATION = "duration";
    static final String RESOURCES = "resources";

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private WireForm() {}

    public static byte[] write(Object message) {
        var bytes = new ByteArrayOutputStream(512);
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            new WireWriter(out).write(message);
        } catch (IOException | ReflectiveOperationException failure) {
            throw new IllegalArgumentException("A message cannot be written: " + failure, failure);
        }
        return bytes.toByteArray();
    }

    /** It makes nothing but Muster's own records and enums, collections and scalars. */
    public static Object read(byte[] json) {
        try (JsonParser in = FACTORY.createParser(json)) {
            return Objects.requireNonNull(new WireReader(in).next());
        } catch (IOException | ReflectiveOperationException | RuntimeException failure) {
            throw new IllegalArgumentException(
                    "A message from another member cannot be read: "
                            + Objects.requireNonNullElse(failure.getCause(), failure),
                    failure);
        }
    }
}
