package dev.muster.provider.cloud;

/** Keeps text from being read as syntax. */
public final class Quoting {
    private Quoting() {}

    /** In ASCII, since YAML 1.1 takes some other characters for line breaks and refuses more. */
    public static String yaml(String text) {
        var quoted = new StringBuilder("\"");
        text.codePoints().forEach(point -> {
            if (point == '"' || point == '\\') quoted.append('\\').appendCodePoint(point);
            else if (point == '\n') quoted.append("\\n");
            else if (point < ' ' || point > '~') quoted.append("\\U%08x".formatted(point));
            else quoted.appendCodePoint(point);
        });
        return quoted.append('"').toString();
    }

    public static String shell(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
