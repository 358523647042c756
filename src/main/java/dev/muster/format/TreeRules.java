package dev.muster.format;

/** What holds for the tree of a user's document, in either syntax. One instance watches one source. */
final class TreeRules {
    static final String TOO_LONG = "a key, value or comment here is too long; a text may have at most "
            + ReadingLimits.LONGEST_TEXT + " characters, so check that its quote is closed";

    private final Findings findings;
    private long values;

    TreeRules(Findings findings) {
        this.findings = findings;
    }

    void startDocument() {
        values = 0;
    }

    /** Of the document so far. */
    long values() {
        return values;
    }

    void countValue(int depth, Place place) {
        if (depth > ReadingLimits.DEEPEST)
            throw new Unreadable(
                    place, "the document is nested more than " + ReadingLimits.DEEPEST + " deep; check its brackets");
        count(1, place);
    }

    void count(long more, Place place) {
        values += more;
        if (values > ReadingLimits.MOST_VALUES_IN_DOCUMENT)
            throw new Unreadable(
                    place,
                    "the document has more than " + ReadingLimits.MOST_VALUES_IN_DOCUMENT
                            + " values; split it into several");
        findings.hold(more, place);
    }

    /** Escapes can spell what neither the database nor a process's arguments can hold. */
    void checkText(String text, Place place) {
        count(text.length() / ReadingLimits.CHARACTERS_PER_VALUE, place);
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
            findings.sureError(
                    entry.place(),
                    // A key with no value may be a piece of a secret that has commas in it.
                    entry.value() instanceof Node.Null ? "" : key,
                    (entry.value() instanceof Node.Null ? "has a key that " : "") + "is given twice, first on line "
                            + first.place().line() + "; keep one, or put a line of --- between two YAML documents");
        }
    }
}
