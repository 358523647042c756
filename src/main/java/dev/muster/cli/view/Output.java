package dev.muster.cli.view;

import dev.muster.cli.client.Document;
import dev.muster.cli.terminal.Terminal;
import dev.muster.format.Yaml;

/** The forms that a result can take. JSON and YAML hold the server's own document, with fields unknown here too. */
public enum Output {
    TABLE,
    WIDE,
    JSON,
    YAML;

    public boolean isDocument() {
        return this == JSON || this == YAML;
    }

    public void print(Terminal terminal, Document document) {
        terminal.printLines("", this == YAML ? Yaml.fromJson(document.json()) : document.indentedJson());
    }

    /** For documents that come one at a time: a line of JSON, or one of a stream of YAML documents. */
    public void printNext(Terminal terminal, Document document) {
        terminal.printLines("", this == YAML ? "---\n" + Yaml.fromJson(document.json()) : document.json());
    }
}
