/**
 * Documents in and out. Start reading at {@link dev.muster.format.Documents} for what users send, and at {@link
 * dev.muster.format.Json} for what Muster shows and stores.
 *
 * <p>YAML and JSON become one tree of {@code Node}s that know their place. A {@code Codec} binds the tree to the model's
 * records, which are the only schema: a new field is a new record component. A {@code Dialect} reads one family of
 * documents, and nothing outside this package knows which one a resource came in.
 */
@NullMarked
package dev.muster.format;

import org.jspecify.annotations.NullMarked;
