package dev.muster.format;

/** Undoes what word processors and web pages do to a document's punctuation. */
final class PastedText {
    /** YAML takes it for part of a word, and nobody can see why. */
    static final String COLON_AND_NO_BREAK_SPACE = ":\u00a0";

    static final String USE_PLAIN_SPACE =
            "a ':' is followed by a no-break space; use a plain space, or put the text in quotes";

    static final String USE_STRAIGHT_QUOTES =
            "this curly quote is not closed, or a ',', ': ' or ' #' cuts its text short; use straight quotes";

    static final char NO_BREAK_SPACE = '\u00a0';

    private PastedText() {}

    static boolean isDoubleQuote(int c) {
        return c == '“' || c == '”' || c == '„';
    }

    /** Curly quotes mean nothing to YAML, which ends a value inside them at a comma or a comment. */
    static boolean isCutShort(String scalar) {
        return !scalar.isEmpty()
                && isDoubleQuote(scalar.charAt(0))
                && scalar.chars().skip(1).noneMatch(PastedText::isDoubleQuote);
    }

    /** Takes curly quotes off a YAML scalar that they enclose as a whole. */
    static String unquote(String scalar) {
        int last = scalar.length() - 1;
        if (last < 1) return scalar;
        boolean doubled = isDoubleQuote(scalar.charAt(0)) && isDoubleQuote(scalar.charAt(last));
        if (!doubled && !(scalar.charAt(0) == '‘' && scalar.charAt(last) == '’')) return scalar;
        String inner = scalar.substring(1, last);
        return inner.indexOf(scalar.charAt(0)) < 0 ? inner : scalar;
    }
}
