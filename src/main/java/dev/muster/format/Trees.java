package dev.muster.format;

import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Parses a user's source, whichever syntax it is in. Whatever is wrong goes to the findings. */
final class Trees {
    private Trees() {}

    /** Hands over each document as soon as it is parsed. A list at the top is a list of documents. */
    static void each(Source source, Findings findings, Consumer<Node> documents) {
        parse(source, findings, true, documents);
    }

    /**
     * The only document of a source, which is an empty mapping if there is none; null if it cannot be read. Of a
     * broken one it gives what is left, and leaves the findings in doubt.
     */
    static Node.@Nullable Fields one(Source source, Findings findings) {
        var documents = new ArrayList<Node>(1);
        var damaged = new AtomicBoolean();
        int errors = findings.errorCount();
        parse(source, findings, false, document -> {
            if (!documents.isEmpty())
                throw new Unreadable(document.place(), "a second document starts here, but only one is taken");
            documents.add(document);
            damaged.set(findings.isDoubting());
        });
        if (documents.isEmpty() && findings.errorCount() > errors) return null;
        findings.doubt(damaged.get());
        return documents.isEmpty()
                ? Node.Fields.empty(new Place(source.name(), 1, 1))
                : mapping(documents.get(0), findings);
    }

    static Node.@Nullable Fields mapping(Node document, Findings findings) {
        if (document instanceof Node.Fields fields) return fields;
        findings.error(
                document.place(),
                "",
                "a document must be a mapping of `field: value`, but this is " + document.shape());
        return null;
    }

    private static void parse(Source source, Findings findings, boolean splitLists, Consumer<Node> documents) {
        Consumer<Node> filled = document -> {
            if (!(document instanceof Node.Null)) documents.accept(document);
        };
        try {
            var text = new SourceText(source);
            if (text.isJson()) JsonTree.parse(text, findings, splitLists, filled);
            else {
                YamlSalvage.parse(text, findings, document -> {
                    if (splitLists && document instanceof Node.Items list)
                        list.items().forEach(filled);
                    else filled.accept(document);
                });
            }
        } catch (Unreadable cause) {
            findings.brokenOff(cause);
        } finally {
            findings.doubt(false);
        }
    }
}
