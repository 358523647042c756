package dev.muster.format;

import dev.muster.model.InvalidField;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Says what is wrong with one part of a Stratos document, or cannot be honoured, by the path that it has there. */
record StratosNotes(Node.Fields document, String path, Findings findings) {
    StratosNotes at(String field) {
        return new StratosNotes(document, pathOf(field), findings);
    }

    StratosNotes at(String list, int index) {
        return at(list + "[" + index + "]");
    }

    void warn(String field, String message) {
        findings.warn(pathOf(field), message);
    }

    void error(String field, String message) {
        findings.error(document.placeOf(pathOf(field)), pathOf(field), message);
    }

    /** Real files are full of empty lists and mappings, which ask for nothing. The value is never shown. */
    void ignore(String field, @Nullable Node value, String reason) {
        boolean empty = value == null
                || (value instanceof Node.Items list && list.items().isEmpty())
                || (value instanceof Node.Fields fields && fields.entries().isEmpty());
        if (!empty) warn(field, "is ignored: " + reason);
    }

    /** Null if the model refuses what the field stands for, which is then an error. */
    <T> @Nullable T made(String field, Supplier<T> making) {
        try {
            return making.get();
        } catch (InvalidField invalid) {
            error(field, String.valueOf(invalid.getMessage()));
            return null;
        }
    }

    /** As the other, where the model may refuse one of several fields. The map gives the name here for each of the model's. */
    <T> @Nullable T made(Map<String, String> fields, Supplier<T> making) {
        try {
            return making.get();
        } catch (InvalidField invalid) {
            error(fields.getOrDefault(invalid.field(), ""), String.valueOf(invalid.getMessage()));
            return null;
        }
    }

    /** Reads a part that was kept as a node, because it has several shapes. */
    <T> @Nullable T read(Node node, Class<T> type) {
        return type.cast(Codecs.of(type).readAt(path, node, Codec.Author.FOREIGN, findings));
    }

    private String pathOf(String field) {
        return path.isEmpty() || field.isEmpty() ? path + field : path + "." + field;
    }
}
