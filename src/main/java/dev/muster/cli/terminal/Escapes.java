package dev.muster.cli.terminal;

import java.util.HexFormat;

/** Makes text safe to show: what could move the cursor, change colours or reorder a line becomes a visible escape. */
public final class Escapes {
    private Escapes() {}

    /** The text as one line. The escapes are those of JSON, so a JSON string keeps its meaning. */
    public static String line(String text) {
        return escape(text, false);
    }

    /** As {@link #line}, but tabs are kept, as in a program's output. */
    public static String lineWithTabs(String text) {
        return escape(text, true);
    }

    private static String escape(String text, boolean keepTabs) {
        var safe = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (!controls(letter)) safe.append(letter);
            else if (letter == '\t') safe.append(keepTabs ? "\t" : "\\t");
            else if (letter == '\n') safe.append("\\n");
            else if (letter == '\r') safe.append("\\r");
            else safe.append("\\u").append(HexFormat.of().toHexDigits(letter));
        }
        return safe.toString();
    }

    private static boolean controls(char letter) {
        boolean separatesOrReorders = letter == 0x061c
                || letter == 0x200e
                || letter == 0x200f
                || (letter >= 0x2028 && letter <= 0x202e)
                || (letter >= 0x2066 && letter <= 0x2069);
        return Character.isISOControl(letter) || separatesOrReorders;
    }
}
