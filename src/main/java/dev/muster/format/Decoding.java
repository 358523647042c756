package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;

/** Goes through the bytes that any editor saves as characters, with plain line ends and no byte-order marks. */
final class Decoding {
    static final int END = -1;
    private static final char MARK = '\ufeff';
    private static final char DOS_END_OF_FILE = '\u001a';
    private static final int MALFORMED = -2;

    private final String file;
    private final ByteBuffer bytes;
    private final CharsetDecoder decoder;
    private final char[] ahead;
    private int at;
    private int end;
    private int line;
    private int column;
    private boolean lineEnded;

    Decoding(Source source, int firstLine) {
        line = firstLine;
        file = source.name();
        bytes = ByteBuffer.wrap(source.content());
        decoder = charset(source.content()).newDecoder();
        ahead = new char[Math.min(bytes.remaining() + 4, 8192)];
    }

    /** Gives {@link #END} after the last one. Throws {@link Unreadable} at what is no text. */
    int next() {
        // Nearly every character: one in the middle of a line, which is neither a control nor a mark.
        if (at < end && !lineEnded && ahead[at] >= ' ' && ahead[at] != MARK) {
            column++;
            return ahead[at++];
        }
        return nextWithCare();
    }

    private int nextWithCare() {
        if (lineEnded) {
            line++;
            column = 0;
        }
        // Files that were joined together keep their marks.
        while (column == 0 && peek(0) == MARK) at++;
        int c = peek(0);
        lineEnded = c == '\n' || c == '\r';
        if (c == END || (c == DOS_END_OF_FILE && peek(1) == END)) return END;
        column++;
        if (c == MALFORMED)
            throw new Unreadable(place(), "the text is not valid " + decoder.charset() + "; save the file as UTF-8");
        if (c == 0)
            throw new Unreadable(
                    place(), "the text has a NUL character; remove it, or check that this is a YAML or JSON file");
        at++;
        if (c != '\r') return c;
        if (peek(0) == '\r' && peek(1) == '\n') at++;
        if (peek(0) == '\n') at++;
        return '\n';
    }

    /** Of the character that was given last. */
    int line() {
        return line;
    }

    Place place() {
        return new Place(file, line, Math.max(1, column));
    }

    private int peek(int offset) {
        if (end - at <= offset) {
            CharBuffer room = CharBuffer.wrap(ahead, at, end - at).compact();
            decoder.decode(bytes, room, true);
            at = 0;
            end = room.position();
            if (end <= offset) return bytes.hasRemaining() ? MALFORMED : END;
        }
        return ahead[at + offset];
    }

    /** Without a mark, the zero bytes of the first character tell, since a document starts with ASCII. */
    private static Charset charset(byte[] bytes) {
        if (bytes.length < 2) return UTF_8;
        int first = ((bytes[0] & 0xff) << 8) | (bytes[1] & 0xff);
        boolean wide = bytes.length >= 4 && bytes.length % 4 == 0;
        if (first == 0 && wide) return Charset.forName("UTF-32BE");
        if (first == 0xfffe || (bytes[0] != 0 && bytes[1] == 0))
            return wide && bytes[2] == 0 && bytes[3] == 0 ? Charset.forName("UTF-32LE") : UTF_16LE;
        return first == 0xfeff || (bytes[0] == 0 && bytes[1] != 0) ? UTF_16BE : UTF_8;
    }
}
