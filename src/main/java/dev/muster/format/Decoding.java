package dev.muster.format;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;

/** Turns the bytes that any editor saves into text with plain line ends and no byte-order marks. */
final class Decoding {
    private static final String MARK = "\ufeff";
    private static final char REPLACEMENT = '\ufffd';

    private Decoding() {}

    static String text(Source source) {
        Charset charset = charset(source.content());
        String text = new String(source.content(), charset);
        if (text.indexOf(REPLACEMENT) >= 0) requireWellFormed(source, charset);
        if (text.indexOf('\r') >= 0)
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', '\n');
        if (text.startsWith(MARK)) text = text.substring(1);
        // Files that were joined together keep their marks.
        if (text.contains(MARK)) text = text.replace("\n" + MARK, "\n");
        // The end-of-file character of DOS tools.
        if (text.endsWith("\u001a")) text = text.substring(0, text.length() - 1);
        int nul = text.indexOf(0);
        if (nul >= 0) {
            throw new Unreadable(
                    Place.of(source.name(), text, nul),
                    "the text has a NUL character; remove it, or check that this is a YAML or JSON file");
        }
        return text;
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

    private static void requireWellFormed(Source source, Charset charset) {
        CharBuffer good = CharBuffer.allocate(source.content().length);
        if (charset.newDecoder()
                .decode(ByteBuffer.wrap(source.content()), good, true)
                .isError()) {
            good.flip();
            throw new Unreadable(
                    Place.of(source.name(), good, good.length()),
                    "the text is not valid " + charset.name() + "; save the file as UTF-8");
        }
    }
}
