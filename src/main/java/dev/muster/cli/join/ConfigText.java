package dev.muster.cli.join;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Parses a file to join from, in YAML or JSON. Every value stays text, and keys are {@link #folded}, but for the names of clouds. No error repeats any of the
 * file, since nearly all of it is secret.
 */
final class ConfigText {
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
    private static final int DEEPEST = 32;
    private static final int MOST_VALUES = 1_000_000;

    private final FileKind kind;
    private final String file;
    private int values;

    private ConfigText(FileKind kind, String file) {
        this.kind = kind;
        this.file = file;
    }

    static Document parse(FileKind kind, String file, byte[] content) {
        return new ConfigText(kind, file).document(content);
    }

    /** So that {@code tokenFile} and {@code token-file} are one key: the format mixes both styles, and people do too. */
    static String folded(String key) {
        return key.replaceAll("[-_\\s]", "").toLowerCase(Locale.ROOT);
    }

    /** In UTF-8, or in the encoding that its byte-order mark names, as PowerShell writes one. */
    static String decode(byte[] content) throws IOException {
        var text = new StringWriter();
        try (var reader = new YamlUnicodeReader(new ByteArrayInputStream(content))) {
            reader.transferTo(text);
        }
        return text.toString().replaceAll("\r+\n?", "\n");
    }

    private Document document(byte[] content) {
        var documents = new ArrayList<Document>();
        String text = text(content);
        try {
            // JSON is YAML, but for the tabs that may indent it.
            String yaml = Document.parse(text).map(Document::indentedJson).orElse(text);
            LoadSettings settings = LoadSettings.builder()
                    .setCodePointLimit(Integer.MAX_VALUE)
                    .setBufferSize(1 << 16)
                    .build();
            new Compose(settings).composeAllFromString(yaml).forEach(root -> documents.add(value(root, 0)));
        } catch (MarkedYamlEngineException malformed) {
            int line = malformed.getProblemMark().map(mark -> mark.getLine()).orElse(0);
            throw broken(", line " + (line + 1), "the YAML or JSON is broken there" + likelyCause(text));
        } catch (YamlEngineException
                | IllegalArgumentException
                | IndexOutOfBoundsException
                | StackOverflowError malformed) {
            throw broken("", "it is neither YAML nor JSON");
        }
        documents.remove(Document.NULL);
        if (documents.isEmpty()) throw broken("", "it is empty");
        if (documents.size() > 1)
            throw broken("", "it holds " + documents.size() + " documents, and a " + kind.noun + " is one");
        return documents.get(0);
    }

    /** Without the Markdown fence that a paste may bring along. No line moves. */
    private String text(byte[] content) {
        try {
            return decode(content).replaceFirst("(?s)\\A(\\s*)```\\w*(\\n.*\\n)```\\s*\\z", "$1$2");
        } catch (IOException notText) {
            throw broken("", "it is not text in UTF-8");
        }
    }

    /** Those that nobody can see. */
    private static String likelyCause(String text) {
        if (text.contains("\u00a0")) return "; replace the file's no-break spaces with plain ones";
        return text.lines().anyMatch(line -> line.matches(" *\t.*"))
                ? "; YAML is indented with spaces, never with tabs"
                : "";
    }

    private Document value(Node node, int depth) {
        if (depth > DEEPEST || ++values > MOST_VALUES)
            throw broken(lineOf(node), "it nests too deep, or has too many values");
        if (node instanceof ScalarNode scalar)
            return scalar.isPlain() && NULLS.contains(scalar.getValue())
                    ? Document.NULL
                    : Document.of(scalar.getValue());
        if (node instanceof SequenceNode list)
            return Document.of(
                    list.getValue().stream().map(item -> value(item, depth + 1)).toList());
        return node instanceof MappingNode mapping ? fields(mapping, depth) : Document.NULL;
    }

    private Document fields(MappingNode mapping, int depth) {
        Document fields = Document.EMPTY;
        var merged = new ArrayList<Document>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key))
                throw broken(lineOf(entry.getKeyNode()), "a key is not a single word");
            String name = kind == FileKind.CLOUDS && depth == 1 ? key.getValue() : folded(key.getValue());
            if (name.equals("extensions")) continue;
            if (fields.fields().containsKey(name))
                throw broken(lineOf(key), "a key is given twice, as happens when files are joined with `cat`");
            Document value = value(entry.getValueNode(), depth + 1);
            if (!name.equals("<<")) fields = fields.with(name, value);
            else
                merged.addAll(
                        value.isObject()
                                ? List.of(value)
                                : Document.EMPTY.with("all", value).list("all"));
        }
        for (Document base : merged) {
            for (Map.Entry<String, Document> field : base.fields().entrySet()) {
                if (!fields.fields().containsKey(field.getKey()))
                    fields = fields.with(field.getKey(), field.getValue());
            }
        }
        return fields;
    }

    private static String lineOf(Node node) {
        return node.getStartMark().map(mark -> ", line " + (mark.getLine() + 1)).orElse("");
    }

    private Failure broken(String place, String why) {
        return new Failure("Cannot read " + file + place + ": " + why + ".", kind.ifBroken);
    }
}
