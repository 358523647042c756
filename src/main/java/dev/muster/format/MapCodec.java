package dev.muster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A map with text for keys, which are written in order. */
record MapCodec(Codec element) implements Codec {
    // The model's immutable maps probe linearly, so a huge one whose keys collide would take quadratic time.
    static final int MOST_KEYS = 1000;

    @Override
    public @Nullable Object read(Node node, Author author, Findings findings) {
        if (!(node instanceof Node.Fields fields)) {
            findings.error(node.place(), "", "must be a mapping such as {key: value}, but is " + node.shape());
            return null;
        }
        if (author != Author.MUSTER && fields.entries().size() > MOST_KEYS) {
            findings.error(
                    node.place(),
                    "",
                    "must have at most " + MOST_KEYS + " keys, but has "
                            + fields.entries().size());
            return null;
        }
        var values = new LinkedHashMap<Object, Object>();
        fields.entries().forEach((key, entry) -> {
            Object value = element.readAt(key, entry.value(), author, findings);
            if (value != null) values.put(Repeats.share(key), value);
        });
        return values.size() < fields.entries().size() ? null : Collections.unmodifiableMap(values);
    }

    @Override
    public void write(Object value, Form form, JsonGenerator out) throws IOException {
        var entries = new ArrayList<Map.Entry<?, ?>>(((Map<?, ?>) value).entrySet());
        entries.sort(Comparator.comparing(entry -> entry.getKey().toString()));
        out.writeStartObject();
        for (Map.Entry<?, ?> entry : entries) {
            if (entry.getValue() == null) continue;
            out.writeFieldName(entry.getKey().toString());
            element.write(entry.getValue(), form, out);
        }
        out.writeEndObject();
    }

    @Override
    public boolean isBlank(Object value, Form form) {
        return ((Map<?, ?>) value).isEmpty();
    }
}
