package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.model.Resource;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** Muster's own JSON, for any record. What users write goes through {@link Documents} instead. */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    /** The public form: resources have their apiVersion, and derived fields are included. */
    public static String show(Object value) {
        return write(value, Codec.Form.PUBLIC).toString(UTF_8);
    }

    public static byte[] showBytes(Object value) {
        return write(value, Codec.Form.PUBLIC).toByteArray();
    }

    /** The stored form, from which {@link #read} makes an equal value, but for its confidential fields. */
    public static String store(Object value) {
        return write(value, Codec.Form.STORED).toString(UTF_8);
    }

    public static byte[] storeBytes(Object value) {
        return write(value, Codec.Form.STORED).toByteArray();
    }

    /** The stored form with the confidential fields. It must be encrypted before it is kept anywhere. */
    public static byte[] reveal(Object value) {
        return write(value, Codec.Form.REVEALED).toByteArray();
    }

    /** Reads a stored resource. A status and a revision that are given take the place of its own. */
    public static Resource readResource(String json, @Nullable String status, @Nullable Long revision) {
        Node tree = JsonTree.trusted(json);
        if (tree instanceof Node.Fields resource && resource.get("metadata") instanceof Node.Fields metadata) {
            if (status != null) resource.put("status", JsonTree.trusted(status));
            if (revision != null) metadata.put("revision", new Node.Text(revision.toString(), false, Place.NOWHERE));
        }
        return bind(tree, Resource.class);
    }

    /**
     * Reads either form, and skips the fields that it does not know. The type may be {@link Resource}.
     *
     * @throws IllegalArgumentException if the text is not JSON of that type
     */
    public static <T> T read(String json, Class<T> type) {
        return bind(JsonTree.trusted(json), type);
    }

    private static <T> T bind(Node node, Class<T> type) {
        var findings = new Findings();
        T value = Codecs.read(node, type, Codec.Author.MUSTER, findings);
        if (value != null) return value;
        throw new IllegalArgumentException("Cannot read the " + type.getSimpleName() + ": "
                + findings.problem().detail());
    }

    /** The generator of bytes escapes surrogates, so even half a pair survives the way to the database. */
    private static ByteArrayOutputStream write(Object value, Codec.Form form) {
        var bytes = new ByteArrayOutputStream(512);
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            Codecs.of(Object.class).write(value, form, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes;
    }
}
