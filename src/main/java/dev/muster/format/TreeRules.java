package dev.muster.format;

/** What holds for the tree of a user's document, in either syntax. One instance watches one source. */
final class TreeRules {
    static final int DEEPEST = 64;
    static final int MOST_VALUES = 2_000_000;

    private final Findings findings;
    private int values;

    TreeRules(Findings findings) {
        this.findings = findings;
    }

    void startDocument() {
        values = 0;
    }

    void countValue(int depth, Place place) {
        if (depth > DEEPEST) throw new Unreadable(place, "the document is nested more than " + DEEPEST + " deep");
        if (++values > MOST_VALUES)
            throw new Unreadable(place, "the document has more than " + MOST_VALUES + " values; split it into several");
    }

    /** Escapes can spell what neither the database nor a process's arguments can hold. */
    void checkText(String text, Place place) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != 0 && !Character.isSurrogate(c)) continue;
            if (Character.isSupplementaryCodePoint(text.codePointAt(i))) {
                i++;
                continue;
            }
            String what = c == 0 ? "a NUL character" : "half of a surrogate pair (\\u%04x)".formatted((int) c);
            findings.error(place, "", "must not contain " + what + "; remove it");
            return;
        }
    }

    void add(Node.Fields fields, String key, Node.Entry entry) {
        Node.Entry first = fields.entries().putIfAbsent(key, entry);
        if (first != null) {
            findings.error(
                    entry.place(),
                    // A key with no value may be a piece of a secret that has commas in it.
                    entry.value() instanceof Node.Null ? "" : key,
                    (entry.value() instanceof Node.Null ? "has a key that " : "") + "is given twice, first on line "
                            + first.place().line() + "; keep one, or put a line of --- between two YAML documents");
        }
    }
}
