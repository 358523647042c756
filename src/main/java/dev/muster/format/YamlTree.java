package dev.muster.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Parses YAML into nodes, with aliases and merge keys resolved. */
final class YamlTree {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final Pattern PLAIN_TAG =
            Pattern.compile("!|tag:yaml\\.org,2002:(str|int|float|bool|null|map|seq|timestamp)");
    private static final String MERGE = "<<";
    // The parser copies what it has of a scalar each time that it refills, so a small buffer makes long ones quadratic.
    private static final int LARGEST_BUFFER = 1 << 18;

    /** The weight is about the characters that the node would take if it were written out. */
    private record Anchored(Node node, long weight, long values, int height) {}

    private final SourceText text;
    private final Iterator<Event> events;
    private final Findings findings;
    private final TreeRules rules;
    private final Map<Anchor, Anchored> anchors = new HashMap<>();
    private Place last;
    private long weight;
    private long aliasedValues;
    private int deepest;
    private int readSinceEvent;

    private YamlTree(SourceText text, Findings findings) {
        LoadSettings settings = LoadSettings.builder()
                .setCodePointLimit(Integer.MAX_VALUE)
                .setBufferSize(Math.min(text.length() + 16, LARGEST_BUFFER))
                .build();
        this.text = text;
        this.findings = findings;
        this.rules = new TreeRules(findings);
        this.last = text.place(0, 0);
        IntSupplier characters = text.characters();
        this.events = new Parse(settings)
                .parseReader(SourceText.reader(() -> counted(characters)))
                .iterator();
    }

    /** The parser holds a scalar several times over before it hands it on, so a huge one is stopped on its way in. */
    private int counted(IntSupplier characters) {
        if (++readSinceEvent > ReadingLimits.LONGEST_TEXT + LARGEST_BUFFER)
            throw new Unreadable(last, TreeRules.TOO_LONG);
        return characters.getAsInt();
    }

    static void parse(SourceText text, Findings findings, Consumer<Node> documents) {
        new YamlTree(text, findings).documents(documents);
    }

    private void documents(Consumer<Node> documents) {
        for (Event event = next(); event.getEventId() != Event.ID.StreamEnd && !findings.isFull(); event = next()) {
            if (event instanceof NodeEvent start) {
                anchors.clear();
                rules.startDocument();
                documents.accept(value(start, 0));
            }
        }
    }

    private Event next() {
        try {
            Event event = events.next();
            readSinceEvent = 0;
            event.getStartMark().ifPresent(mark -> last = text.place(mark.getLine(), mark.getColumn()));
            return event;
        } catch (YamlEngineException | IllegalArgumentException | IndexOutOfBoundsException e) {
            // The scanner lets the last two through for escapes that are out of range.
            throw YamlErrors.explain(e, text, last);
        }
    }

    private Node value(NodeEvent event, int depth) {
        Place place = last;
        if (event instanceof AliasEvent alias) return aliased(alias, depth, place);
        long valuesBefore = rules.values();
        rules.countValue(depth, place);
        long weightBefore = weight++;
        int deepestBefore = deepest;
        deepest = depth;
        Node node;
        if (event instanceof ScalarEvent scalar) node = scalar(scalar, place);
        else {
            checkTag(((CollectionStartEvent) event).getTag(), place);
            node = event.getEventId() == Event.ID.MappingStart ? fields(depth, place) : items(depth, place);
        }
        event.getAnchor()
                .ifPresent(anchor -> anchors.put(
                        anchor,
                        new Anchored(node, weight - weightBefore, rules.values() - valuesBefore, deepest - depth)));
        deepest = Math.max(deepest, deepestBefore);
        return node;
    }

    private Node aliased(AliasEvent alias, int depth, Place place) {
        Anchored target = anchors.get(alias.getAlias());
        if (target == null) {
            throw Unreadable.syntax(
                    place,
                    "this alias has no anchor before it in its document; put text that starts with '*' in quotes");
        }
        weight += target.weight();
        aliasedValues += target.values();
        if (weight > ReadingLimits.mostExpandedText(text.length())
                || aliasedValues > ReadingLimits.mostAliasedValues(text.length())
                || rules.values() + target.values() > ReadingLimits.MOST_VALUES_IN_DOCUMENT)
            throw new Unreadable(place, "the aliases expand to too much text; write the values out, or use fewer");
        deepest = Math.max(deepest, depth + target.height());
        rules.countValue(deepest, place);
        rules.count(target.values() - 1, place);
        return target.node();
    }

    private Node scalar(ScalarEvent event, Place place) {
        String value = event.getValue();
        weight += value.length();
        checkTag(event.getTag(), place);
        rules.checkText(value, place);
        if (!event.isPlain()
                || event.getTag().filter(tag -> tag.endsWith(":str")).isPresent())
            return new Node.Text(value, true, place);
        if (value.contains(PastedText.COLON_AND_NO_BREAK_SPACE))
            throw Unreadable.syntax(place, PastedText.USE_PLAIN_SPACE);
        if (PastedText.isCutShort(value))
            throw new Unreadable(place, PastedText.USE_STRAIGHT_QUOTES, Unreadable.Fault.UNCLOSED, place.line());
        if (NULLS.contains(value)) return new Node.Null(place);
        String bare = PastedText.unquote(value);
        return new Node.Text(bare, false, bare.length() < value.length(), place);
    }

    private void checkTag(Optional<String> tag, Place place) {
        if (tag.isPresent() && !PLAIN_TAG.matcher(tag.get()).matches())
            findings.error(place, "", "has a YAML tag, which is not read; put text that starts with '!' in quotes");
    }

    private Node items(int depth, Place place) {
        var items = new ArrayList<Node>();
        while (next() instanceof NodeEvent event) {
            findings.enter(items.size());
            items.add(value(event, depth + 1));
            findings.leave();
        }
        return new Node.Items(items, place);
    }

    private Node fields(int depth, Place place) {
        var fields = Node.Fields.empty(place);
        var merged = new ArrayList<Node>(0);
        while (next() instanceof NodeEvent event) {
            Place keyPlace = last;
            String key = key(event, depth + 1);
            findings.enter(key);
            Node value = value((NodeEvent) next(), depth + 1);
            findings.leave();
            if (key.equals(MERGE) && event instanceof ScalarEvent scalar && scalar.isPlain())
                merged.addAll(value instanceof Node.Items list ? list.items() : List.of(value));
            else rules.add(fields, key, new Node.Entry(value, keyPlace));
        }
        for (Node other : merged) {
            if (other instanceof Node.Fields base) base.entries().forEach(fields.entries()::putIfAbsent);
            else findings.error(other.place(), MERGE, "must be a mapping or a list of them, as in `<<: *defaults`");
        }
        return fields;
    }

    private String key(NodeEvent event, int depth) {
        Place place = last;
        if (value(event, depth) instanceof Node.Text key) return key.text();
        if (event instanceof ScalarEvent nullWord) return nullWord.getValue();
        throw Unreadable.syntax(
                place,
                "a key must be a single value; fill in a {{ template }}, or put text that starts with '{' in quotes");
    }
}
