package dev.muster.format;

/** Undoes what word processors and web pages do to a document's punctuation. */
final class PastedText {
    /** YAML takes it for part of a word, and nobody can see why. */
    static final String COLON_AND_NO_BREAK_SPACE = ":\u00a0";

    static final String USE_PLAIN_SPACE =
            "a ':' is followed by a no-break space; use a plain space, or put the text in quotes";

    private static final String FENCE = "```";

    private PastedText() {}

    /** Takes a Markdown code fence off a text that it encloses as a whole. No line moves. */
    static String unfence(String text) {
        if (!text.stripLeading().startsWith(FENCE) || !text.stripTrailing().endsWith("\n" + FENCE)) return text;
        int open = text.indexOf(FENCE);
        return text.substring(0, open) + text.substring(text.indexOf('\n', open), text.lastIndexOf(FENCE));
    }

    static boolean isDoubleQuote(char c) {
        return c == '“' || c == '”' || c == '„';
    }

    /** Straightens the quotes around JSON's strings and the spaces between them. No character moves. */
    static String straightenJson(String text) {
        if (text.indexOf('“') < 0 && text.indexOf('”') < 0 && text.indexOf('\u00a0') < 0) return text;
        char[] chars = text.toCharArray();
        char opener = 0;
        for (int i = 0; i < chars.length; i++) {
            char c = chars[i];
            if (opener == 0) {
                if (c == '\'') opener = c;
                else if (c == '"' || isDoubleQuote(c)) {
                    opener = c;
                    chars[i] = '"';
                } else if (c == '\u00a0') chars[i] = ' ';
                else if (c == '#' || text.startsWith("//", i)) i = endOf("\n", text, i);
                else if (text.startsWith("/*", i)) i = endOf("*/", text, i);
            } else if (c == '\\') i++;
            else if (opener == '\'') opener = c == '\'' ? 0 : opener;
            else if (c == '"' || (opener != '"' && isDoubleQuote(c) && endsValue(text, i + 1))) {
                opener = 0;
                chars[i] = '"';
            }
        }
        return new String(chars);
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

    /** The last character of a comment. */
    static int endOf(String closer, String text, int from) {
        int found = text.indexOf(closer, from);
        return found < 0 ? text.length() : found + closer.length() - 1;
    }

    private static boolean endsValue(String text, int from) {
        for (int i = from; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c != ' ' && c != '\t' && c != '\u00a0') return ":,}]\n".indexOf(c) >= 0;
        }
        return true;
    }
}
