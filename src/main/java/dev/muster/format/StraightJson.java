package dev.muster.format;

import static dev.muster.format.Decoding.END;

import java.util.ArrayDeque;
import java.util.function.IntSupplier;

/** Straightens the quotes around JSON's strings and the spaces between them. No character moves. */
final class StraightJson implements IntSupplier {
    private static final int FURTHEST_LOOK = 256;

    private enum Within {
        NOTHING,
        STRAIGHT,
        SINGLE,
        CURLY,
        LINE_COMMENT,
        COMMENT
    }

    private final IntSupplier text;
    private final ArrayDeque<Integer> ahead = new ArrayDeque<>();
    private Within within = Within.NOTHING;
    private int previous;

    StraightJson(IntSupplier text) {
        this.text = text;
    }

    @Override
    public int getAsInt() {
        int c = ahead.isEmpty() ? text.getAsInt() : ahead.remove();
        int before = previous;
        // The second of a pair starts no other pair.
        previous = (before == '\\' && c == '\\') || (before == '/' && within == Within.NOTHING) ? 0 : c;
        if (within == Within.NOTHING) return outside(before, c);
        boolean ends = switch (within) {
            case LINE_COMMENT -> c == '\n';
            case COMMENT -> before == '*' && c == '/';
            case SINGLE -> before != '\\' && c == '\'';
            case CURLY -> before != '\\' && (c == '"' || (PastedText.isDoubleQuote(c) && endsValue()));
            default -> before != '\\' && c == '"';
        };
        if (!ends) return c;
        within = Within.NOTHING;
        previous = 0;
        return PastedText.isDoubleQuote(c) ? '"' : c;
    }

    private int outside(int before, int c) {
        if (c == '"') within = Within.STRAIGHT;
        else if (c == '\'') within = Within.SINGLE;
        else if (c == '#' || (before == '/' && c == '/')) within = Within.LINE_COMMENT;
        else if (before == '/' && c == '*') within = Within.COMMENT;
        else if (PastedText.isDoubleQuote(c)) {
            within = Within.CURLY;
            return '"';
        }
        return c == PastedText.NO_BREAK_SPACE ? ' ' : c;
    }

    /** Nothing is ahead yet, since a look ends at the first character that is not blank. */
    private boolean endsValue() {
        int c;
        do {
            c = text.getAsInt();
            ahead.add(c);
        } while ((c == ' ' || c == '\t' || c == PastedText.NO_BREAK_SPACE) && ahead.size() < FURTHEST_LOOK);
        return c == END || ":,}]\n".indexOf(c) >= 0;
    }
}
