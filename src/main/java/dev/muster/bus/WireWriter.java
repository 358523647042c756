package dev.muster.bus;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.model.Resources;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes one message in its {@link WireForm}. */
final class WireWriter {
    private final JsonGenerator out;
    private final Map<Class<?>, Integer> types = new HashMap<>();
    /** Records and resources, numbered in the order in which they end. */
    private final IdentityHashMap<Object, Integer> written = new IdentityHashMap<>();

    WireWriter(JsonGenerator out) {
        this.out = out;
    }

    void write(@Nullable Object value) throws IOException, ReflectiveOperationException {
        if (value == null) out.writeNull();
        else if (value instanceof String text) out.writeString(text);
        else if (value instanceof Boolean flag) out.writeBoolean(flag);
        else if (value instanceof Integer number) out.writeNumber(number);
        else {
            out.writeStartArray();
            if (value instanceof Record || value instanceof Resources) writeOnce(value);
            else writeTagged(value);
            out.writeEndArray();
        }
    }

    private void writeOnce(Object value) throws IOException, ReflectiveOperationException {
        Integer earlier = written.get(value);
        if (earlier != null) {
            out.writeString(WireForm.AGAIN);
            out.writeNumber(earlier);
            return;
        }
        if (value instanceof Resources resources) {
            writeMap(WireForm.RESOURCES, resources.asMap());
        } else {
            writeType(value.getClass());
            for (Method accessor : RecordShape.of(value.getClass()).accessors()) write(accessor.invoke(value));
        }
        written.put(value, written.size());
    }

    private void writeTagged(Object value) throws IOException, ReflectiveOperationException {
        if (value instanceof Collection<?> items) {
            out.writeString(items instanceof Set ? WireForm.SET : WireForm.LIST);
            for (Object item : items) write(item);
        } else if (value instanceof Map<?, ?> map) {
            writeMap(WireForm.MAP, map);
        } else if (value instanceof Enum<?> constant) {
            out.writeString(WireForm.ENUM);
            writeType(constant.getDeclaringClass());
            out.writeString(constant.name());
        } else if (value instanceof Long number) {
            writeNumbers(WireForm.LONG, number);
        } else if (value instanceof Double number) {
            writeNumbers(WireForm.DOUBLE, Double.doubleToLongBits(number));
        } else if (value instanceof Instant time) {
            writeNumbers(WireForm.INSTANT, time.getEpochSecond(), time.getNano());
        } else if (value instanceof Duration span) {
            writeNumbers(WireForm.DURATION, span.toSeconds(), span.toNanosPart());
        } else {
            throw new IllegalArgumentException(value.getClass() + " cannot be sent to another member.");
        }
    }

    private void writeNumbers(String tag, long... numbers) throws IOException {
        out.writeString(tag);
        for (long number : numbers) out.writeNumber(number);
    }

    private void writeMap(String tag, Map<?, ?> map) throws IOException, ReflectiveOperationException {
        out.writeString(tag);
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            write(entry.getKey());
            write(entry.getValue());
        }
    }

    private void writeType(Class<?> type) throws IOException {
        Integer known = types.putIfAbsent(type, types.size());
        if (known != null) {
            out.writeNumber(known);
            return;
        }
        out.writeStartArray();
        out.writeString(type.getName());
        if (type.isRecord()) {
            for (String field : RecordShape.of(type).names()) out.writeString(field);
        }
        out.writeEndArray();
    }
}
