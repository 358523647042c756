package dev.muster.service.store;

import dev.muster.model.LabelTest;
import io.vertx.core.buffer.Buffer;
import io.vertx.sqlclient.Tuple;
import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows, gathered column by column, as {@code unnest} takes them. Also the spelling of what is filtered on. */
final class Columns {
    /** Documents travel as bytes, which the driver copies; text it would encode character by character. */
    enum Type {
        TEXT("text", String.class),
        NUMBER("bigint", Long.class),
        JSON("bytea", Buffer.class);

        final String sql;
        private final Class<?> java;

        Type(String sql, Class<?> java) {
            this.sql = sql;
            this.java = java;
        }
    }

    private final List<Type> types;
    private final List<@Nullable Object[]> rows = new ArrayList<>();

    Columns(List<Type> types) {
        this.types = types;
    }

    /** Takes a string, a long or bytes for each column, as its type says. Gives the length of the documents. */
    int add(@Nullable Object[] row) {
        int length = 0;
        for (int i = 0; i < row.length; i++) {
            if (row[i] instanceof byte[] json) {
                row[i] = Buffer.buffer(json);
                length += json.length;
            } else if (row[i] instanceof String value) {
                row[i] = text(value);
            }
        }
        rows.add(row);
        return length;
    }

    void appendTo(Tuple parameters) {
        for (int i = 0; i < types.size(); i++) {
            @Nullable Object[] column = (Object[]) Array.newInstance(types.get(i).java, rows.size());
            for (int row = 0; row < column.length; row++) column[row] = rows.get(row)[i];
            parameters.addValue(column);
        }
    }

    /** PostgreSQL refuses U+0000. No name has one and JSON escapes it, so this changes only what could match nothing. */
    static String text(String value) {
        return value.indexOf('\0') < 0 ? value : value.replace('\0', '\uFFFD');
    }

    static String labels(Map<String, String> labels) {
        var text = new StringBuilder(",");
        labels.forEach(
                (key, value) -> text.append(key).append('=').append(value).append(','));
        return text.toString();
    }

    /** The {@code like} patterns of which one matches {@link #labels} when the test, not negated, passes. */
    static String[] patterns(LabelTest test) {
        Stream<String> endings =
                test.values().isEmpty() ? Stream.of("") : test.values().stream().map(value -> value + ",");
        return endings.map(ending -> "%," + (test.key() + "=" + ending).replace("_", "\\_") + "%")
                .toArray(String[]::new);
    }

    static String digest(String key) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(key.getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException("Every JDK has SHA-256.", impossible);
        }
    }
}
