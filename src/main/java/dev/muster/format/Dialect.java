package dev.muster.format;

import dev.muster.model.Manifest;
import dev.muster.model.Resource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One family of documents that can be applied. A new one is added to {@link Documents}' list. */
interface Dialect {
    /** Judges by content alone. */
    boolean recognizes(Node.Fields document);

    /**
     * The resources that a document stands for, with their warnings. There are none if it has errors, which go to the
     * findings, or if it is skipped: then a warning that says so is left in the findings.
     *
     * @param namespace for a document that names none
     */
    List<Manifest> read(Node.Fields document, String namespace, Findings findings);

    /** For a document that stands for one resource, which is null if it had errors. */
    static List<Manifest> one(@Nullable Resource resource, Findings findings) {
        return resource == null ? List.of() : List.of(new Manifest(resource, findings.takeWarnings()));
    }
}
