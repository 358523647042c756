package dev.muster.cli.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An immutable JSON value. A path is field names joined by dots; what is absent reads as empty, zero or false.
 */
public final class Document {
    public static final Document NULL = new Document(null);
    public static final Document EMPTY = new Document(new Fields(Map.of()));

    private static final JsonFactory JSON = new JsonFactory();

    private record Fields(Map<String, Document> byName) {}

    private record Items(List<Document> all) {}

    /** Kept as it was written, so that it is passed on exactly. */
    private record Numeral(String digits) {}

    private final @Nullable Object value;

    private Document(@Nullable Object value) {
        this.value = value;
    }

    public static Document of(String text) {
        return new Document(text);
    }

    public static Document of(long number) {
        return new Document(new Numeral(Long.toString(number)));
    }

    public static Document of(boolean flag) {
        return new Document(flag);
    }

    public static Document of(List<Document> items) {
        return new Document(new Items(List.copyOf(items)));
    }

    public static Document of(Map<String, Document> fields) {
        return new Document(new Fields(new LinkedHashMap<>(fields)));
    }

    /** Empty unless the text is exactly one JSON value. */
    public static Optional<Document> parse(String json) {
        try (JsonParser parser = JSON.createParser(json)) {
            parser.nextToken();
            Document document = read(parser);
            return parser.nextToken() == null ? Optional.of(document) : Optional.empty();
        } catch (IOException malformed) {
            return Optional.empty();
        }
    }

    private static Document read(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == null) throw new JsonParseException(parser, "no value");
        return switch (token) {
            case START_OBJECT -> {
                var fields = new LinkedHashMap<String, Document>();
                for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                    parser.nextToken();
                    fields.put(name, read(parser));
                }
                yield new Document(new Fields(fields));
            }
            case START_ARRAY -> {
                var items = new ArrayList<Document>();
                while (parser.nextToken() != JsonToken.END_ARRAY) items.add(read(parser));
                yield of(items);
            }
            case VALUE_STRING -> of(parser.getText());
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> new Document(new Numeral(parser.getText()));
            case VALUE_TRUE, VALUE_FALSE -> new Document(parser.getBooleanValue());
            default -> NULL;
        };
    }

    public Document get(String path) {
        int dot = path.indexOf('.');
        Document field = fields().getOrDefault(dot < 0 ? path : path.substring(0, dot), NULL);
        return dot < 0 ? field : field.get(path.substring(dot + 1));
    }

    public boolean has(String path) {
        return get(path).value != null;
    }

    public boolean isObject() {
        return value instanceof Fields;
    }

    public Map<String, Document> fields() {
        return value instanceof Fields fields ? Collections.unmodifiableMap(fields.byName()) : Map.of();
    }

    public List<Document> list(String path) {
        return get(path).value instanceof Items items ? items.all() : List.of();
    }

    public List<String> texts(String path) {
        return list(path).stream().map(Document::text).toList();
    }

    /** A string as it is, and any other value as JSON. */
    public String text() {
        if (value instanceof Numeral numeral) return numeral.digits();
        return value == null ? "" : value instanceof String text ? text : json();
    }

    public String text(String path) {
        return get(path).text();
    }

    public long number(String path) {
        return get(path).value instanceof Numeral numeral ? new BigDecimal(numeral.digits()).longValue() : 0;
    }

    public boolean flag(String path) {
        return get(path).value instanceof Boolean flag && flag;
    }

    /** This object with one field set. The name is not a path. */
    public Document with(String name, Document field) {
        var fields = new LinkedHashMap<>(fields());
        fields.put(name, field);
        return new Document(new Fields(fields));
    }

    public String json() {
        return write(null);
    }

    public String indentedJson() {
        var separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        var indenter = new DefaultIndenter("  ", "\n");
        return write(new DefaultPrettyPrinter(separators)
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter));
    }

    private String write(@Nullable PrettyPrinter layout) {
        var text = new StringWriter();
        try (JsonGenerator out = JSON.createGenerator(text).setPrettyPrinter(layout)) {
            writeTo(out);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return text.toString();
    }

    private void writeTo(JsonGenerator out) throws IOException {
        if (value instanceof Fields fields) {
            out.writeStartObject();
            for (var field : fields.byName().entrySet()) {
                out.writeFieldName(field.getKey());
                field.getValue().writeTo(out);
            }
            out.writeEndObject();
        } else if (value instanceof Items items) {
            out.writeStartArray();
            for (Document item : items.all()) item.writeTo(out);
            out.writeEndArray();
        } else if (value instanceof Numeral numeral) out.writeNumber(numeral.digits());
        else if (value instanceof String text) out.writeString(text);
        else if (value instanceof Boolean flag) out.writeBoolean(flag);
        else out.writeNull();
    }

    @Override
    public String toString() {
        return json();
    }
}
