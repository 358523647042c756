/**
 * The controller's memory, and what decisions say about it. Start reading at {@link Fleet}.
 *
 * <p>A decision reads a {@link Situation} and returns {@link Change}s. It alters no resource itself, so a dry run is a
 * decision that is not applied. It may note what is never stored: {@link Gauges}, and what {@link Replicas} and
 * {@link Coverage} have settled.
 */
@NullMarked
package dev.muster.core.fleet;

import org.jspecify.annotations.NullMarked;
