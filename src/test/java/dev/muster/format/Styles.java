package dev.muster.format;

import java.util.List;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Writes a sample again with one value on each line, and each scalar as it was spelled. It shares no code with the reader. */
final class Styles {
    private Styles() {}

    static String yaml(String sample) {
        return yaml(tree(sample), "").stripLeading() + "\n";
    }

    static String json(String sample) {
        return json(tree(sample), "") + "\n";
    }

    private static Object tree(String sample) {
        return new Compose(LoadSettings.builder().build()).composeString(sample).orElseThrow();
    }

    private static String yaml(Object node, String indent) {
        if (node instanceof ScalarNode scalar)
            return " "
                    + (scalar.getValue().matches("[\\p{L}\\p{N}]([^#,]*[^:])?") ? scalar.getValue() : quoted(scalar));
        if (node instanceof SequenceNode list)
            return list.getValue().isEmpty()
                    ? " []"
                    : list.getValue().stream()
                            .map(item -> "\n" + indent + "- "
                                    + yaml(item, indent + "  ").stripLeading())
                            .collect(Collectors.joining());
        return entries(node).stream()
                .map(entry -> "\n" + indent + key(entry) + ":" + yaml(entry.getValueNode(), indent + "  "))
                .collect(Collectors.joining());
    }

    private static String json(Object node, String indent) {
        String inner = indent + "  ";
        if (node instanceof ScalarNode scalar)
            return scalar.getValue().matches("(0|[1-9][0-9]*)(\\.[0-9]+)?|true|false")
                    ? scalar.getValue()
                    : quoted(scalar);
        if (node instanceof SequenceNode list)
            return list.getValue().isEmpty()
                    ? "[]"
                    : list.getValue().stream()
                            .map(item -> inner + json(item, inner))
                            .collect(Collectors.joining(",\n", "[\n", "\n" + indent + "]"));
        return entries(node).stream()
                .map(entry -> inner + '"' + key(entry) + "\": " + json(entry.getValueNode(), inner))
                .collect(Collectors.joining(",\n", "{\n", "\n" + indent + "}"));
    }

    private static List<NodeTuple> entries(Object mapping) {
        return ((MappingNode) mapping).getValue();
    }

    private static String key(NodeTuple entry) {
        return ((ScalarNode) entry.getKeyNode()).getValue();
    }

    private static String quoted(ScalarNode scalar) {
        return '"' + scalar.getValue() + '"';
    }
}
