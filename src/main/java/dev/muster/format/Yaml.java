package dev.muster.format;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.StreamDataWriter;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.emitter.Emitter;
import org.snakeyaml.engine.v2.events.DocumentEndEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.ImplicitTuple;
import org.snakeyaml.engine.v2.events.MappingEndEvent;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.events.SequenceEndEvent;
import org.snakeyaml.engine.v2.events.SequenceStartEvent;
import org.snakeyaml.engine.v2.events.StreamEndEvent;
import org.snakeyaml.engine.v2.events.StreamStartEvent;

/** Writes YAML that readers of version 1.1 and of 1.2 take the same way. */
public final class Yaml {
    private static final DumpSettings SETTINGS = DumpSettings.builder()
            .setSplitLines(false)
            .setIndicatorIndent(2)
            .setIndentWithIndicator(true)
            .build();
    private static final Pattern NOT_TEXT = Pattern.compile(
            "(?i)|~|null|true|false|yes|no|on|off|y|n|<<|=|[-+]?\\.(inf|nan)|[-+]?[0-9.][-+0-9_.:etz ]*|[-+]?0[xob][0-9a-f_]+");
    // These break lines in YAML 1.1, are dropped on reading, or reorder a line on a screen; only an escape keeps them.
    private static final Pattern NEEDS_ESCAPE =
            Pattern.compile("[\\r\\x{85}\\x{61c}\\x{200e}\\x{200f}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}\\x{feff}]");

    private Yaml() {}

    /** The same data in block style, with keys in the same order. */
    public static String fromJson(String json) {
        var text = new StringBuilder();
        var out = new Emitter(SETTINGS, new StreamDataWriter() {
            @Override
            public void write(String part) {
                text.append(part);
            }

            @Override
            public void write(String part, int offset, int length) {
                text.append(part, offset, offset + length);
            }
        });
        out.emit(new StreamStartEvent());
        out.emit(new DocumentStartEvent(false, Optional.empty(), Map.of()));
        emit(JsonTree.trusted(json), out);
        out.emit(new DocumentEndEvent(false));
        out.emit(new StreamEndEvent());
        return text.toString();
    }

    private static void emit(Node node, Emitter out) {
        if (node instanceof Node.Fields fields) {
            out.emit(new MappingStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
            fields.entries().forEach((key, entry) -> {
                out.emit(scalar(key, style(key)));
                emit(entry.value(), out);
            });
            out.emit(new MappingEndEvent());
        } else if (node instanceof Node.Items list) {
            out.emit(new SequenceStartEvent(Optional.empty(), Optional.empty(), true, FlowStyle.BLOCK));
            list.items().forEach(item -> emit(item, out));
            out.emit(new SequenceEndEvent());
        } else if (node instanceof Node.Text text) {
            out.emit(scalar(text.text(), text.quoted() ? style(text.text()) : ScalarStyle.PLAIN));
        } else out.emit(scalar("null", ScalarStyle.PLAIN));
    }

    /** The emitter falls back to quotes by itself where the syntax needs them. */
    private static ScalarStyle style(String text) {
        if (NOT_TEXT.matcher(text).matches()
                || NEEDS_ESCAPE.matcher(text).find()
                || text.contains(PastedText.COLON_AND_NO_BREAK_SPACE)
                || PastedText.isCutShort(text)
                || !PastedText.unquote(text).equals(text)) return ScalarStyle.DOUBLE_QUOTED;
        if (!text.contains("\n")) return ScalarStyle.PLAIN;
        return Character.isWhitespace(text.charAt(0)) ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.LITERAL;
    }

    private static ScalarEvent scalar(String text, ScalarStyle style) {
        return new ScalarEvent(Optional.empty(), Optional.empty(), new ImplicitTuple(true, true), text, style);
    }
}
