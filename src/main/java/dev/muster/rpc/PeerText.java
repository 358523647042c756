package dev.muster.rpc;

/** Text that another program wrote, on its way into a status or a log. */
public final class PeerText {
    private static final int LONGEST = 1000;

    private PeerText() {}

    /** One line of bounded length, with nothing that a terminal would act on or the database would refuse. */
    public static String tidy(String text) {
        var line = new StringBuilder();
        text.codePoints().limit(LONGEST).forEach(c -> line.appendCodePoint(Character.isISOControl(c) ? ' ' : c));
        return (line.length() < text.length() ? line.append("...") : line).toString();
    }
}
