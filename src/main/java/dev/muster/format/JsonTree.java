package dev.muster.format;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses JSON into nodes. */
final class JsonTree {
    private static final JsonFactory EXACT = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .build();
    // Users choose the keys, so these stay out of the table of names that a factory's parsers share.
    private static final JsonFactory FORGIVING = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(ReadingLimits.LONGEST_TEXT)
                    .build())
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(JsonReadFeature.ALLOW_YAML_COMMENTS)
            .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .build();

    private static final Pattern LETTER = Pattern.compile("\\('[A-Za-z]'");

    private final String file;
    private final JsonParser parser;
    private final Findings findings;
    private final TreeRules rules;
    private @Nullable Unreadable broken;
    /** The first mapping that goes on past where its indentation ends it. */
    private @Nullable Unreadable overrun;

    private JsonTree(String file, JsonParser parser, Findings findings) {
        this.file = file;
        this.parser = parser;
        this.findings = findings;
        this.rules = new TreeRules(findings);
    }

    /** Parses what a user wrote: any number of values, one after another. */
    static void parse(SourceText text, Findings findings, boolean splitLists, Consumer<Node> documents) {
        try (JsonParser parser = FORGIVING.createParser(text.asJson())) {
            new JsonTree(text.file(), parser, findings).documents(splitLists, documents);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Parses what Muster wrote, with no places and no rules; throws IllegalArgumentException if it is not JSON. */
    static Node trusted(String json) {
        try (JsonParser parser = EXACT.createParser(json)) {
            if (parser.nextToken() == null) throw new IllegalArgumentException("Expected JSON, but the text is empty.");
            return trusted(parser);
        } catch (IOException e) {
            throw new IllegalArgumentException("Expected JSON: " + e.getMessage(), e);
        }
    }

    private static Node trusted(JsonParser parser) throws IOException {
        if (parser.isExpectedStartObjectToken()) {
            var fields = Node.Fields.empty(Place.NOWHERE);
            for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                parser.nextToken();
                fields.put(key, trusted(parser));
            }
            return fields;
        }
        if (!parser.isExpectedStartArrayToken()) return scalar(parser, Place.NOWHERE);
        var items = new ArrayList<Node>();
        while (parser.nextToken() != JsonToken.END_ARRAY) items.add(trusted(parser));
        return new Node.Items(items, Place.NOWHERE);
    }

    private static Node scalar(JsonParser parser, Place place) throws IOException {
        return parser.hasToken(JsonToken.VALUE_NULL)
                ? new Node.Null(place)
                : new Node.Text(parser.getText(), parser.hasToken(JsonToken.VALUE_STRING), place);
    }

    private void documents(boolean splitLists, Consumer<Node> documents) throws IOException {
        try {
            while (!findings.isFull() && parser.nextToken() != null) {
                rules.startDocument();
                if (splitLists && (parser.isExpectedStartArrayToken() || parser.hasToken(JsonToken.END_ARRAY))) {
                    rules.countValue(parser.getParsingContext().getNestingDepth(), here());
                    continue;
                }
                overrun = null;
                Node document = value(0);
                if (broken != null) {
                    findings.brokenOff(broken);
                    findings.doubt(true);
                }
                documents.accept(document);
                if (broken != null) return;
            }
        } catch (JsonProcessingException e) {
            throw unreadable(e);
        }
    }

    private Unreadable unreadable(JsonProcessingException e) {
        String message = e.getOriginalMessage();
        boolean unclosed = message.contains("close marker") || message.contains("within/between");
        if (overrun != null && unclosed && !parser.getParsingContext().inRoot()) return overrun;
        return new Unreadable(place(e.getLocation() == null ? parser.currentLocation() : e.getLocation()), explain(e));
    }

    /** A missing brace shows only much later, but the indentation tells where it belongs. */
    private void watchIndentation(Place opened, Place firstKey, Place key) {
        if (overrun == null && firstKey.line() > opened.line() && key.column() < firstKey.column())
            overrun = new Unreadable(
                    key,
                    "the JSON is broken: the '{' on line %d needs its '}', most likely before this"
                            .formatted(opened.line()));
    }

    private Node value(int depth) throws IOException {
        Place place = here();
        rules.countValue(depth, place);
        if (parser.isExpectedStartObjectToken()) return fields(depth, place);
        if (parser.isExpectedStartArrayToken()) return items(depth, place);
        Node scalar = scalar(parser, place);
        if (scalar instanceof Node.Text text) rules.checkText(text.text(), place);
        return scalar;
    }

    /** Where the syntax breaks, this and {@link #items} give what they have, so that it can still be checked. */
    private Node fields(int depth, Place place) throws IOException {
        var fields = Node.Fields.empty(place);
        Place firstKey = null;
        String key = "";
        try {
            while (broken == null && parser.nextToken() == JsonToken.FIELD_NAME) {
                key = parser.currentName();
                Place keyPlace = here();
                if (firstKey == null) firstKey = keyPlace;
                watchIndentation(place, firstKey, keyPlace);
                findings.enter(key);
                rules.countValue(depth, keyPlace);
                rules.checkText(key, keyPlace);
                parser.nextToken();
                Node value = value(depth + 1);
                findings.leave();
                if (broken == null) rules.add(fields, key, new Node.Entry(value, keyPlace));
                else fields.entries().putIfAbsent(key, new Node.Entry(value, keyPlace));
            }
        } catch (JsonProcessingException e) {
            if (isCutShort(e) && fields.get(key) instanceof Node.Text)
                fields.entries().remove(key);
            breakOff(e);
        }
        return fields;
    }

    private Node items(int depth, Place place) throws IOException {
        var items = new ArrayList<Node>();
        try {
            while (broken == null && parser.nextToken() != JsonToken.END_ARRAY) {
                findings.enter(items.size());
                items.add(value(depth + 1));
                findings.leave();
            }
        } catch (JsonProcessingException e) {
            if (isCutShort(e)) items.removeIf(Node.Text.class::isInstance);
            breakOff(e);
        }
        return new Node.Items(items, place);
    }

    /** Whether the last value may be only the start of what was meant, as the 30 of {@code 30s}. */
    private static boolean isCutShort(JsonProcessingException e) {
        return !e.getOriginalMessage().contains("close marker");
    }

    private void breakOff(JsonProcessingException e) {
        if (e instanceof StreamConstraintsException) throw unreadable(e);
        broken = unreadable(e);
    }

    /** Jackson's messages name its own options and repeat the text, which may be a secret; so they are only sorted. */
    private String explain(JsonProcessingException e) {
        if (e instanceof StreamConstraintsException) return TreeRules.TOO_LONG;
        String message = e.getOriginalMessage();
        JsonStreamContext open = parser.getParsingContext();
        String closer = open.inArray() ? "']'" : "'}'";
        String unclosed = "the %s on line %d needs its %s"
                .formatted(
                        open.inArray() ? "'['" : "'{'",
                        open.startLocation(ContentReference.unknown()).getLineNr(),
                        closer);
        String cause;
        if (message.contains("closing quote") || message.contains("in field name"))
            cause = "a text is not closed; add its '\"'";
        else if (message.contains("end-of-input"))
            cause = open.inRoot() ? "it ends too early" : "it ends too early; " + unclosed;
        else if (message.contains("close marker"))
            cause = open.inRoot() ? "this bracket closes nothing; remove it" : unclosed;
        else if (message.contains("expecting comma")
                && LETTER.matcher(message).find()
                && parser.currentToken() != null
                && parser.currentToken().isNumeric())
            cause = "a number with a unit needs double quotes, as in \"500m\"";
        else if (message.contains("expecting comma"))
            cause = "a ',' or " + closer + " is missing before this, or a '\"' inside a text needs a '\\'";
        else if (message.contains("expecting a colon")) cause = "a ':' is missing after the key";
        else if (message.contains("field name"))
            cause = "a key in quotes is expected here; check the commas and braces before it";
        else if (message.contains("CTRL-CHAR"))
            cause = "a text has a line break, tab or control character; close it with '\"', or write \\n or \\t";
        else if (message.contains("escape")) cause = "a text has an unknown escape; write a backslash as \\\\";
        else if (message.contains("numeric value"))
            cause = "a number is malformed; write it like 12 or 0.5, or put text in quotes";
        else if (open.inRoot())
            cause = "there is more after the end of the document; check the braces, or put several in [ ]";
        else cause = "a value is expected here; text needs double quotes, as in \"500m\"";
        return "the JSON is broken: " + cause;
    }

    private Place here() {
        return place(parser.currentTokenLocation());
    }

    private Place place(JsonLocation location) {
        return new Place(file, Math.max(1, location.getLineNr()), Math.max(1, location.getColumnNr()));
    }
}
