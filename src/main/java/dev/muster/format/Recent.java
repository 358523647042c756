package dev.muster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The written forms of values that come again and again, such as the time of a batch. It is a cache of fixed size.
 * Threads may race on it, because its entries are immutable and a miss costs only time.
 */
final class Recent {
    private static final int SLOTS = 1024;

    private record Entry(Object value, SerializedString json) {}

    private final @Nullable Entry[] entries = new Entry[SLOTS];
    private final Function<Object, String> toJson;

    Recent(Function<Object, String> toJson) {
        this.toJson = toJson;
    }

    void write(Object value, JsonGenerator out) throws IOException {
        int hash = value.hashCode() * 0x9e3779b9;
        int slot = (hash >>> 16) % SLOTS;
        Entry entry = entries[slot];
        if (entry == null || !entry.value().equals(value)) {
            var json = new SerializedString(toJson.apply(value));
            // Encodes it before other threads can see it.
            json.asUnquotedUTF8();
            entry = new Entry(value, json);
            entries[slot] = entry;
        }
        out.writeRawValue(entry.json());
    }
}
