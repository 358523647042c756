package dev.muster.format;

import static dev.muster.format.Decoding.END;

import java.io.Reader;
import java.util.function.IntSupplier;

/**
 * The text of a source, without a Markdown code fence that encloses it as a whole. It is decoded anew for each use and
 * never held, because one copy of a large body may take twice its bytes.
 */
final class SourceText {
    private static final String FENCE = "```";
    private static final int LONGEST_LINE = 4096;

    private final Source source;
    private final int firstLine;
    private int length;
    private boolean divided;
    private boolean pasted;
    private int openingFence;
    private int closingFence;

    /** Throws {@link Unreadable} if the source is no text. */
    SourceText(Source source) {
        this(source, 1);
    }

    /** For a piece of a file. */
    SourceText(Source source, int firstLine) {
        this.firstLine = firstLine;
        this.source = source;
        survey();
    }

    String file() {
        return source.name();
    }

    /** The line and column count from 0, and from the start of this text. */
    Place place(int line, int column) {
        return new Place(file(), firstLine + line, column + 1);
    }

    /** A copy of the whole text. */
    String whole() {
        var whole = new StringBuilder(length);
        IntSupplier text = characters();
        for (int c = text.getAsInt(); c != END; c = text.getAsInt()) whole.append((char) c);
        return whole.toString();
    }

    int length() {
        return length;
    }

    /** Gives one character at each call, and then {@link Decoding#END}. */
    IntSupplier characters() {
        var text = new Decoding(source, firstLine);
        if (openingFence == 0) return text::next;
        return () -> {
            int c = text.next();
            while (c != END && c != '\n' && (text.line() == openingFence || text.line() == closingFence))
                c = text.next();
            return c;
        };
    }

    /** With JSON's own quotes where a word processor has put others. */
    Reader asJson() {
        return reader(pasted ? new StraightJson(characters()) : characters());
    }

    static Reader reader(IntSupplier characters) {
        return new Reader() {
            @Override
            public int read(char[] buffer, int offset, int wanted) {
                for (int i = 0; i < wanted; i++) {
                    int c = characters.getAsInt();
                    if (c == END) return i == 0 ? END : i;
                    buffer[offset + i] = (char) c;
                }
                return wanted;
            }

            @Override
            public void close() {}
        };
    }

    /**
     * JSON opens with a bracket and quotes its first key. Broken JSON is never tried as YAML, which would read a
     * forgotten value as null.
     */
    boolean isJson() {
        IntSupplier text = characters();
        boolean opened = false;
        for (int c = text.getAsInt(); c != END; c = text.getAsInt()) {
            if (c == '{' || c == '[') opened = true;
            else if (c == '/') return "/*".indexOf(text.getAsInt()) >= 0;
            else if (c == '#') {
                while (c != '\n' && c != END) c = text.getAsInt();
            } else if (!Character.isWhitespace(c) && !Character.isSpaceChar(c))
                return opened && !divided && (c == '"' || c == '}' || c == ']' || PastedText.isDoubleQuote(c));
        }
        return opened;
    }

    /** The start of a line, which is empty if there is no such line. */
    String line(int number) {
        var text = new Decoding(source, firstLine);
        var line = new StringBuilder();
        for (int c = text.next(); c != END && text.line() <= number && line.length() < LONGEST_LINE; c = text.next()) {
            if (text.line() == number && c != '\n') line.append((char) c);
        }
        return line.toString();
    }

    /** Where a character first comes, or else the end. */
    Place placeOf(int character) {
        var text = new Decoding(source, firstLine);
        int c = text.next();
        while (c != END && c != character) c = text.next();
        return text.place();
    }

    private void survey() {
        var text = new Decoding(source, firstLine);
        // The first few characters of the line that are not blank.
        var start = new StringBuilder();
        int indent = 0;
        boolean first = true;
        int c;
        do {
            c = text.next();
            if (c != END) length++;
            if (c == '\n' || c == END) {
                if (!start.isEmpty()) {
                    if (first && start.indexOf(FENCE) == 0) openingFence = text.line();
                    else closingFence = indent == 0 && FENCE.contentEquals(start) ? text.line() : 0;
                    divided |= indent == 0 && start.indexOf("---") == 0;
                    first = false;
                }
                start.setLength(0);
                indent = 0;
            } else if (c == ' ' || c == '\t') {
                if (start.isEmpty()) indent++;
            } else {
                if (start.length() <= FENCE.length()) start.append((char) c);
                pasted |= c == PastedText.NO_BREAK_SPACE || PastedText.isDoubleQuote(c);
            }
        } while (c != END);
        if (openingFence == 0 || closingFence == 0) openingFence = closingFence = 0;
    }
}
