/**
 * The controller's memory, and what decisions say about it. Start reading at {@link Fleet}.
 *
 * <p>A decision reads a {@link Situation} and returns {@link Change}s. It alters nothing itself, so a dry run is a
 * decision that is not applied.
 */
@NullMarked
package dev.muster.core.fleet;

import org.jspecify.annotations.NullMarked;
