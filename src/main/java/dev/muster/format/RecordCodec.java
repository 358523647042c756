package dev.muster.format;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.format.Codec.Author;
import dev.muster.format.RecordPlan.Field;
import dev.muster.model.Cluster;
import dev.muster.model.Key;
import dev.muster.model.Kind;
import dev.muster.model.Metadata;
import dev.muster.model.Resource;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Any record, as a mapping with a key for each component. */
final class RecordCodec implements Codec {
    private final Class<?> type;
    // Made at first use, so that a record may contain its own type.
    private volatile @Nullable RecordPlan plan;

    RecordCodec(Class<?> type) {
        this.type = type;
    }

    RecordPlan plan() {
        RecordPlan made = plan;
        if (made == null) {
            made = new RecordPlan(type);
            plan = made;
        }
        return made;
    }

    @Override
    public @Nullable Object read(Node node, Author author, Findings findings) {
        if (node instanceof Node.Fields fields) return new RecordReading(plan(), fields, author, findings).read();
        findings.error(
                node.place(),
                "",
                "must be a mapping, but is " + node.shape() + "; its fields are " + String.join(", ", plan().names()));
        return null;
    }

    @Override
    public void write(Object whole, Form form, JsonGenerator out) throws IOException {
        Object record = form == Form.PUBLIC && whole instanceof Cluster cluster ? cluster.shown() : whole;
        out.writeStartObject();
        if (record instanceof Resource resource) {
            if (form == Form.PUBLIC) out.writeStringField("apiVersion", Resource.API_VERSION);
            out.writeFieldName("kind");
            Codecs.of(Kind.class).write(resource.kind(), form, out);
        }
        for (Field field : plan().fields(form)) {
            Object value = field.of(record);
            if (value == null || isLeftOut(field, value, form)) continue;
            if (form == Form.PUBLIC && isAbsentNamespace(record, field)) continue;
            out.writeFieldName(field.label());
            field.codec().write(value, form, out);
        }
        out.writeEndObject();
    }

    @Override
    public boolean isBlank(Object record, Form form) {
        for (Field field : plan().fields(form)) {
            Object value = field.of(record);
            if (value != null && !isLeftOut(field, value, form)) return false;
        }
        return true;
    }

    private static boolean isAbsentNamespace(Object record, Field field) {
        return record instanceof Metadata metadata
                && metadata.namespace().equals(Key.NO_NAMESPACE)
                && field.name().equals("namespace");
    }

    /** A value that equals its {@link Default} is written, so that what is stored outlives a change of the default. */
    private static boolean isLeftOut(Field field, Object value, Form form) {
        if (field.confidential()) return form != Form.REVEALED;
        if (field.falseIsRestored()) return form != Form.PUBLIC && !(Boolean) value;
        return field.blankIsRestored() && field.codec().isBlank(value, form);
    }
}
