package dev.muster.rpc;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;

/** Text that another program wrote, on its way into a status or a log. */
public final class PeerText {
    private static final int LONGEST = 1000;
    private static final int MOST_STATUS_BYTES = 2000;

    private PeerText() {}

    /** For a gRPC status, which travels percent-encoded in a header. Clients drop a reply whose headers are over 8 KiB. */
    public static String forStatus(String text) {
        String line = tidy(text);
        var rest = CharBuffer.wrap(line);
        StandardCharsets.UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(MOST_STATUS_BYTES), true);
        return rest.hasRemaining() ? line.substring(0, rest.position()) + "..." : line;
    }

    /** One line of bounded length, with nothing that a terminal would act on or the database would refuse. */
    public static String tidy(String text) {
        var line = new StringBuilder();
        text.codePoints().limit(LONGEST).forEach(c -> line.appendCodePoint(Character.isISOControl(c) ? ' ' : c));
        return (line.length() < text.length() ? line.append("...") : line).toString();
    }
}
