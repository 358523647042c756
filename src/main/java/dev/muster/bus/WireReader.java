package dev.muster.bus;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.muster.model.Resources;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one message in its {@link WireForm}. */
final class WireReader {
    private static final String OURS = "dev.muster.";

    /** @param places for each field that the writer has, its place among ours, or -1 */
    private record Layout(Class<?> type, List<Integer> places, List<Integer> missing) {}

    private final JsonParser in;
    private final List<Layout> layouts = new ArrayList<>();
    private final List<Object> earlier = new ArrayList<>();

    WireReader(JsonParser in) {
        this.in = in;
    }

    @Nullable
    Object next() throws IOException, ReflectiveOperationException {
        in.nextToken();
        return current();
    }

    private @Nullable Object current() throws IOException, ReflectiveOperationException {
        return switch (in.currentToken()) {
            case VALUE_NULL -> null;
            case VALUE_STRING -> in.getText();
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            case VALUE_NUMBER_INT -> in.getIntValue();
            case START_ARRAY -> in.nextToken() == JsonToken.VALUE_STRING ? tagged(in.getText()) : record();
            default -> throw new IllegalArgumentException("a value cannot begin with " + in.currentToken());
        };
    }

    private Object tagged(String tag) throws IOException, ReflectiveOperationException {
        return switch (tag) {
            case WireForm.LIST -> List.copyOf(rest());
            case WireForm.SET -> Collections.unmodifiableSet(new LinkedHashSet<>(rest()));
            case WireForm.MAP -> Collections.unmodifiableMap(pairs(Object.class, Object.class));
            case WireForm.RESOURCES -> remember(Resources.of(pairs(String.class, Long.class)));
            case WireForm.AGAIN -> end(earlier.get(Math.toIntExact(number())));
            case WireForm.LONG -> end(number());
            case WireForm.DOUBLE -> end(Double.longBitsToDouble(number()));
            case WireForm.INSTANT -> end(Instant.ofEpochSecond(number(), number()));
            case WireForm.DURATION -> end(Duration.ofSeconds(number(), number()));
            case WireForm.ENUM -> end(constant());
            default -> throw new IllegalArgumentException("there is no tag " + tag);
        };
    }

    private Object record() throws IOException, ReflectiveOperationException {
        Layout layout = layout();
        RecordShape shape = RecordShape.of(layout.type());
        @Nullable Object[] fields = new Object[shape.names().size()];
        for (int place : layout.places()) {
            Object value = next();
            if (place >= 0) fields[place] = value;
        }
        for (int place : layout.missing()) fields[place] = shape.blank(place);
        return end(remember(shape.constructor().newInstance(fields)));
    }

    private Object constant() throws IOException, ClassNotFoundException {
        in.nextToken();
        Class<?> type = layout().type();
        String name = in.nextTextValue();
        for (Object constant : type.getEnumConstants()) {
            if (((Enum<?>) constant).name().equals(name)) return constant;
        }
        throw new IllegalArgumentException(type.getSimpleName() + " has no value " + name);
    }

    private Layout layout() throws IOException, ClassNotFoundException {
        if (in.currentToken() != JsonToken.START_ARRAY) return layouts.get(in.getIntValue());
        String name = in.nextTextValue();
        Class<?> type =
                name.startsWith(OURS) ? Class.forName(name, false, WireReader.class.getClassLoader()) : Object.class;
        if (!type.isRecord() && !type.isEnum()) throw new IllegalArgumentException(name + " is no message");
        List<String> ours = type.isRecord() ? RecordShape.of(type).names() : List.of();
        var places = new ArrayList<Integer>();
        for (String field = in.nextTextValue(); field != null; field = in.nextTextValue())
            places.add(ours.indexOf(field));
        var layout = new Layout(
                type,
                places,
                IntStream.range(0, ours.size())
                        .boxed()
                        .filter(place -> !places.contains(place))
                        .toList());
        layouts.add(layout);
        return layout;
    }

    private List<Object> rest() throws IOException, ReflectiveOperationException {
        var items = new ArrayList<Object>();
        while (in.nextToken() != JsonToken.END_ARRAY) items.add(Objects.requireNonNull(current()));
        return items;
    }

    private <K, V> Map<K, V> pairs(Class<K> keys, Class<V> values) throws IOException, ReflectiveOperationException {
        List<Object> items = rest();
        var map = new LinkedHashMap<K, V>();
        for (int i = 0; i < items.size(); i += 2) map.put(keys.cast(items.get(i)), values.cast(items.get(i + 1)));
        return map;
    }

    private long number() throws IOException {
        in.nextToken();
        return in.getLongValue();
    }

    private Object remember(Object value) {
        earlier.add(value);
        return value;
    }

    private Object end(Object value) throws IOException {
        if (in.nextToken() != JsonToken.END_ARRAY) throw new IllegalArgumentException("a value goes on past its end");
        return value;
    }
}
