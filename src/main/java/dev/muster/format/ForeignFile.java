package dev.muster.format;

import dev.muster.model.Outcome;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads another tool's file of which Muster uses only a part, such as a kubeconfig. It is taken in every form that a
 * document is, and every value stays text. No error repeats a value, since nearly all of such a file is secret.
 */
public final class ForeignFile {
    private static final String ANY_NAME = "*";

    /**
     * A path is the folded keys from the top, joined by dots; lists add nothing to it.
     *
     * @param keys those that matter, by the path of their mapping. Others are let by, unless they are a slip for one
     *     of these. Where the only key is {@code *}, the keys are names, and are kept as they are written.
     * @param exact the folded keys whose values may hold any character, so that curly quotes around them are ambiguous
     * @param skipped the folded keys under which anything goes
     */
    public record Layout(Map<String, List<String>> keys, Set<String> exact, Set<String> skipped) {}

    /** Makes the caller's own form of each value. A place is {@code FILE:LINE:COLUMN}. */
    public interface Builder<T> {
        T nothing();

        T text(String text, String place);

        T list(List<T> items, String place);

        /** The keys are {@link #folded}. */
        T mapping(Map<String, T> fields, String place);
    }

    private final Layout layout;
    private final Findings findings = new Findings();

    private ForeignFile(Layout layout) {
        this.layout = layout;
    }

    /** An empty file is a mapping with no fields. */
    public static <T> Outcome<T> read(Source source, Layout layout, Builder<T> builder) {
        var file = new ForeignFile(layout);
        Node.Fields root = Trees.one(source, file.findings);
        return file.findings.outcome(root == null ? null : file.value(root, "", builder));
    }

    /** So that {@code tokenFile} and {@code token-file} are one key: the formats mix both styles, and people do too. */
    public static String folded(String key) {
        return Wording.folded(key).replace(" ", "");
    }

    private <T> T value(Node node, String path, Builder<T> builder) {
        String place = node.place().file() + ":" + node.place().line() + ":"
                + node.place().column();
        if (node instanceof Node.Text text) return builder.text(text.text(), place);
        if (node instanceof Node.Fields fields) return builder.mapping(fields(fields, path, builder), place);
        if (!(node instanceof Node.Items list)) return builder.nothing();
        var items = new ArrayList<T>();
        for (Node item : list.items()) {
            findings.enter(items.size());
            items.add(value(item, path, builder));
            findings.leave();
        }
        return builder.list(items, place);
    }

    private <T> Map<String, T> fields(Node.Fields fields, String path, Builder<T> builder) {
        List<String> known = layout.keys().getOrDefault(path, List.of());
        boolean named = known.contains(ANY_NAME);
        var values = new LinkedHashMap<String, T>();
        fields.entries().forEach((key, entry) -> {
            String name = named ? key : folded(key);
            if (findings.isFull() || (!named && layout.skipped().contains(name))) return;
            if (values.containsKey(name))
                findings.sureError(entry.place(), "", "has a key that is given twice, in two spellings; keep one");
            if (layout.exact().contains(name)) SecretText.requireExact(entry.value(), key, findings);
            String step = named ? ANY_NAME : meant(key, entry.place(), known, fields);
            findings.enter(key);
            values.put(name, value(entry.value(), path.isEmpty() ? step : path + "." + step, builder));
            findings.leave();
        });
        return values;
    }

    /** The folded key, or the one that it is a slip for. */
    private String meant(String key, Place place, List<String> known, Node.Fields fields) {
        String name = folded(key);
        if (known.stream().anyMatch(each -> folded(each).equals(name))) return name;
        for (String candidate : known) {
            if (!Wording.isSlipFor(key, candidate) || fields.find(folded(candidate)) != null) continue;
            findings.sureError(place, key, "is not a known field; did you mean " + candidate + "?");
            return folded(candidate);
        }
        return name;
    }
}
