package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the pages of a list as one JSON or YAML document, without keeping them. */
public final class ListWriter {
    private final Terminal terminal;
    private final Output output;
    private @Nullable Document last;
    private long revision;

    public ListWriter(Terminal terminal, Output output) {
        this.terminal = terminal;
        this.output = output;
    }

    public void addPage(Document page) {
        // Watching from the first page's revision misses no change of any item.
        if (revision == 0) revision = page.number("revision");
        page.list("items").forEach(this::add);
    }

    /** Each item is written when the next comes, since JSON needs to know whether a comma follows. */
    public void add(Document item) {
        if (last == null) terminal.printLines("", output == Output.YAML ? "items:" : "{\n  \"items\": [");
        else write(last, ",");
        last = item;
    }

    public void finish() {
        if (last == null) {
            output.print(
                    terminal,
                    Document.EMPTY.with("items", Document.of(List.of())).with("revision", Document.of(revision)));
            return;
        }
        write(last, "");
        if (output == Output.JSON)
            terminal.printLines("", revision == 0 ? "  ]\n}" : "  ],\n  \"revision\": " + revision + "\n}");
        else if (revision != 0) terminal.print("revision: " + revision);
    }

    private void write(Document item, String separator) {
        if (output == Output.YAML) output.print(terminal, Document.of(List.of(item)));
        else terminal.printLines("    ", item.indentedJson() + separator);
    }
}
