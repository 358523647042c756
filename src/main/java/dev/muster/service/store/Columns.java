package dev.muster.service.store;

import dev.muster.model.LabelTest;
import dev.muster.model.Resource;
import dev.muster.model.Spelling;
import io.vertx.sqlclient.Tuple;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rows of text, gathered column by column, as {@code unnest} takes them. Also the spelling of what is filtered on. */
final class Columns {
    private final List<List<@Nullable String>> columns = new ArrayList<>();

    Columns(int width) {
        for (int i = 0; i < width; i++) columns.add(new ArrayList<>());
    }

    /** Gives the row's length in characters. */
    int add(@Nullable String... row) {
        int length = 0;
        for (int i = 0; i < row.length; i++) {
            String value = row[i];
            columns.get(i).add(value == null ? null : text(value));
            length += value == null ? 0 : value.length();
        }
        return length;
    }

    void appendTo(Tuple parameters) {
        columns.forEach(column -> parameters.addArrayOfString(column.toArray(String[]::new)));
    }

    /** PostgreSQL refuses U+0000. No name has one and JSON escapes it, so this changes only what could match nothing. */
    static String text(String value) {
        return value.replace('\0', '\uFFFD');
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

    static String phase(Resource resource) {
        return Spelling.of(resource.phase());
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
