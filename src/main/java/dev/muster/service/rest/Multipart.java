package dev.muster.service.rest;

import dev.muster.format.Source;
import dev.muster.model.ErrorCode;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Splits a {@code multipart/form-data} body (RFC 7578) into its files, in memory. Netty's decoder is not used because it
 * rewrites file names, which errors must quote as they are.
 */
final class Multipart {
    static final String MEDIA_TYPE = "multipart/form-data";

    private static final String FIELD = "file";
    private static final String DISPOSITION = "content-disposition:";
    private static final int MOST_FILES = 100_000;
    private static final int LONGEST_HEAD = 8192;
    private static final byte[] BLANK_LINE = ascii("\r\n\r\n");
    private static final byte[] DASHES = ascii("--");

    private Multipart() {}

    static List<Source> split(byte[] body, @Nullable String boundary) {
        if (boundary == null || boundary.isEmpty() || boundary.length() > 200)
            throw malformed("its Content-Type has no usable boundary");
        byte[] opening = ascii("--" + boundary);
        byte[] delimiter = ascii("\r\n--" + boundary);
        int position = isAt(body, 0, opening) ? opening.length : find(body, delimiter, 0) + delimiter.length;
        var files = new ArrayList<Source>();
        while (!isAt(body, position, DASHES)) {
            if (files.size() == MOST_FILES) {
                throw new Refusal(
                        ErrorCode.TOO_LARGE,
                        "The body has more than " + MOST_FILES + " files.",
                        "Apply them in several requests.");
            }
            int end = find(body, delimiter, position);
            int headEnd = find(body, BLANK_LINE, position);
            if (headEnd >= end || headEnd - position > LONGEST_HEAD)
                throw malformed("the headers of part " + (files.size() + 1) + " do not end");
            String name = fileName(new String(body, position, headEnd - position, StandardCharsets.UTF_8));
            files.add(new Source(name, Arrays.copyOfRange(body, Math.min(headEnd + BLANK_LINE.length, end), end)));
            position = end + delimiter.length;
        }
        if (files.isEmpty()) throw malformed("it has no parts");
        return files;
    }

    private static String fileName(String head) {
        Map<String, String> disposition = head.lines()
                .filter(line -> line.regionMatches(true, 0, DISPOSITION, 0, DISPOSITION.length()))
                .findFirst()
                .map(line -> HeaderValue.parse(line).parameters())
                .orElseThrow(() -> malformed("a part has no Content-Disposition"));
        String field = disposition.getOrDefault("name", "");
        if (!field.equals(FIELD))
            throw malformed("a part is named " + Refusal.quoted(field) + " and not \"" + FIELD + "\"");
        // Browsers and curl write a quote in a file name this way.
        return disposition.getOrDefault("filename", "").replace("%22", "\"").replace('\0', '?');
    }

    private static int find(byte[] body, byte[] wanted, int from) {
        for (int i = from; i < body.length; i++) {
            if (body[i] == wanted[0] && isAt(body, i, wanted)) return i;
        }
        throw malformed("it ends before its closing boundary");
    }

    private static boolean isAt(byte[] body, int position, byte[] wanted) {
        return position + wanted.length <= body.length
                && Arrays.equals(body, position, position + wanted.length, wanted, 0, wanted.length);
    }

    private static byte[] ascii(String text) {
        return text.getBytes(StandardCharsets.ISO_8859_1);
    }

    private static Refusal malformed(String cause) {
        return new Refusal(
                ErrorCode.INVALID,
                "The multipart body cannot be read: " + cause + ".",
                "Send one part for each file, as `curl -F file=@a.yaml -F file=@b.yaml` does.");
    }
}
