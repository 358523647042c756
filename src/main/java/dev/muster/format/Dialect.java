package dev.muster.format;

import dev.muster.model.Resource;
import java.util.List;

/** One family of documents that can be applied. A new one is added to {@link Documents}' list. */
interface Dialect {
    /** Judges by content alone. */
    boolean recognizes(Node.Fields document);

    /**
     * The resources that a document stands for; none if it has errors. Those and any warnings go to the findings.
     *
     * @param namespace for a document that names none
     */
    List<Resource> read(Node.Fields document, String namespace, Findings findings);
}
