package dev.muster.cli.options;

import dev.muster.cli.client.Document;
import dev.muster.cli.client.WrongUsage;
import java.util.List;
import java.util.regex.Pattern;

/** Turns {@code PATH=VALUE} into a merge patch. */
public final class Assignments {
    /** Their keys may hold dots, and their values are text even where they look like numbers. */
    private static final Pattern LABEL = Pattern.compile("(?s)metadata\\.(labels|annotations)\\.(.+)");

    private Assignments() {}

    /** A value that is JSON counts as that, and any other as text. Later assignments win. */
    public static Document patch(List<String> assignments) {
        Document result = Document.EMPTY;
        for (String assignment : assignments) {
            int equals = assignment.indexOf('=');
            String path = assignment.substring(0, Math.max(0, equals));
            String text = assignment.substring(equals + 1);
            var label = LABEL.matcher(path);
            List<String> fields = label.matches()
                    ? List.of("metadata", label.group(1), label.group(2))
                    : List.of(path.split("\\.", -1));
            if (fields.contains(""))
                throw new WrongUsage(
                        "--set must be PATH=VALUE, as in spec.fake.state=down, was \"" + assignment + "\".");
            if (!label.matches() && path.contains("["))
                throw new WrongUsage(
                        "A merge patch replaces a list whole, so --set takes no index: write it as in spec.zones='[\"a\",\"b\"]'.");
            boolean isText = label.matches() && !text.equals("null");
            result = set(
                    result,
                    fields,
                    isText ? Document.of(text) : Document.parse(text).orElse(Document.of(text)));
        }
        return result;
    }

    /** The object with a value at that path, and the objects on the way to it. */
    public static Document set(Document object, List<String> fields, Document value) {
        if (fields.isEmpty()) return value;
        Document inner = object.fields().getOrDefault(fields.get(0), Document.EMPTY);
        return object.with(fields.get(0), set(inner, fields.subList(1, fields.size()), value));
    }
}
