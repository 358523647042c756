package dev.muster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads and writes the values of one Java type. */
interface Codec {
    /** Whose document is read. */
    enum Author {
        /** An unknown field is an error. */
        USER,
        /**
         * Another system: key case and spaces around values are ignored, one value stands for a list, empty text stands
         * for none, and an unknown field warns.
         */
        FOREIGN,
        /** Muster, perhaps a newer one: an unknown field is skipped. */
        MUSTER
    }

    enum Form {
        /** With derived fields, and every boolean. */
        PUBLIC,
        STORED,
        /** As stored, and with the confidential fields, which the others leave out. */
        REVEALED
    }

    /** Gives null after it has added an error to the findings. */
    @Nullable
    Object read(Node node, Author author, Findings findings);

    void write(Object value, Form form, JsonGenerator out) throws IOException;

    /** Whether the value would be written as an empty mapping or list. */
    default boolean isBlank(Object value, Form form) {
        return false;
    }

    default @Nullable Object readAt(Object step, Node node, Author author, Findings findings) {
        findings.enter(step);
        Object value = read(node, author, findings);
        findings.leave();
        return value;
    }
}
