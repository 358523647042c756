package dev.muster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A list, or a set, which is written in order so that equal sets look the same. */
record ListCodec(Codec element, boolean set) implements Codec {
    @Override
    public @Nullable Object read(Node node, Author author, Findings findings) {
        if (!(node instanceof Node.Items) && author != Author.FOREIGN) {
            findings.error(
                    node.place(),
                    "",
                    "must be a list, but is " + node.shape() + "; write [a, b], or start each item with \"- \"");
            return null;
        }
        List<Node> items = node instanceof Node.Items list ? list.items() : List.of(node);
        var values = new ArrayList<Object>(items.size());
        for (int i = 0; i < items.size() && !findings.isFull(); i++) {
            Object value = element.readAt(i, items.get(i), author, findings);
            if (value != null) values.add(value);
        }
        if (values.size() < items.size()) return null;
        return set ? Set.copyOf(values) : List.copyOf(values);
    }

    @Override
    public void write(Object value, Form form, JsonGenerator out) throws IOException {
        Collection<?> items = (Collection<?>) value;
        if (set)
            items = items.stream()
                    .sorted(Comparator.comparing(Object::toString))
                    .toList();
        out.writeStartArray();
        for (Object item : items) element.write(item, form, out);
        out.writeEndArray();
    }

    @Override
    public boolean isBlank(Object value, Form form) {
        return ((Collection<?>) value).isEmpty();
    }
}
