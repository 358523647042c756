package dev.muster.provider.cloud.kubeadm;

/** Keeps text from being read as syntax. */
final class Quoting {
    private Quoting() {}

    /** In ASCII, since YAML 1.1 takes some other characters for line breaks and refuses more. */
    static String yaml(String text) {
        var quoted = new StringBuilder("\"");
        text.codePoints().forEach(point -> {
            if (point == '"' || point == '\\') quoted.append('\\').appendCodePoint(point);
            else if (point == '\n') quoted.append("\\n");
            else if (point < ' ' || point > '~') quoted.append("\\U%08x".formatted(point));
            else quoted.appendCodePoint(point);
        });
        return quoted.append('"').toString();
    }

    static String shell(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
