package dev.muster.cli.view;

import java.util.List;

/** The titled parts of a text. */
final class Sections {
    private Sections() {}

    /** Indented below its title, and set off from what comes before. One without a body is left out. */
    static void add(List<String> lines, String title, List<String> body) {
        if (body.isEmpty()) return;
        if (!lines.isEmpty()) lines.add("");
        lines.add(title);
        body.forEach(line -> lines.add("  " + line));
    }
}
