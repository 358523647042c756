package dev.muster.format;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value of a YAML or JSON document. Scalars stay text until a field says what they are, so {@code NO} is Norway. */
sealed interface Node {
    Place place();

    record Null(Place place) implements Node {}

    /** It is curly if it stood in curly quotes, which have been taken off. */
    record Text(String text, boolean quoted, boolean curly, Place place) implements Node {
        Text(String text, boolean quoted, Place place) {
            this(text, quoted, false, place);
        }
    }

    record Items(List<Node> items, Place place) implements Node {}

    /** The value of a key, and the place of the key. */
    record Entry(Node value, Place place) {}

    /** Entries are in the order in which they were written. Aliases share nodes, so edit only a {@link #copy}. */
    record Fields(Map<String, Entry> entries, Place place) implements Node {
        static Fields empty(Place place) {
            return new Fields(new LinkedHashMap<>(), place);
        }

        Fields copy() {
            return new Fields(new LinkedHashMap<>(entries), place);
        }

        /** A key with a null value counts as left out. */
        @Nullable
        Node get(String key) {
            Entry entry = entries.get(key);
            return entry == null || entry.value() instanceof Null ? null : entry.value();
        }

        /** As {@link #get}, for a key in any of the spellings that {@link Wording#folded} makes this one. */
        @Nullable
        Node find(String foldedKey) {
            for (String key : entries.keySet()) {
                if (Wording.folded(key).equals(foldedKey)) return get(key);
            }
            return null;
        }

        void put(String key, Node value) {
            entries.put(key, new Entry(value, value.place()));
        }
    }

    /** The place of the deepest node that exists on a path such as {@code ports[1].name}. */
    default Place placeOf(String path) {
        if (path.startsWith(".")) return placeOf(path.substring(1));
        if (this instanceof Items list && path.matches("(?s)\\[[0-9]{1,9}].*")) {
            int end = path.indexOf(']');
            int index = Integer.parseInt(path.substring(1, end));
            if (index < list.items().size()) return list.items().get(index).placeOf(path.substring(end + 1));
        }
        if (this instanceof Fields fields) {
            for (String key : List.of(path, firstStep(path))) {
                Node child = fields.entries().containsKey(key) ? fields.get(key) : fields.find(Wording.folded(key));
                if (child != null) return child.placeOf(path.substring(key.length()));
            }
        }
        return place();
    }

    /** How many keys and values it has, with itself. */
    default long size() {
        if (this instanceof Items list)
            return 1 + list.items().stream().mapToLong(Node::size).sum();
        if (!(this instanceof Fields fields)) return 1;
        return 1
                + fields.entries().values().stream()
                        .mapToLong(entry -> 1 + entry.value().size())
                        .sum();
    }

    static String firstStep(String path) {
        return path.split("[.\\[]", 2)[0];
    }

    /** Names the shape and never the content, which may be a secret in the wrong place. */
    default String shape() {
        if (this instanceof Fields) return "a mapping";
        if (this instanceof Items) return "a list";
        return this instanceof Text ? "a single value" : "empty";
    }
}
