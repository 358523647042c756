/**
 * Shares out what a server has among its callers, so that none can take it all. Start at {@link dev.muster.core.limits.Shares}.
 * Each object is for one thread.
 */
@NullMarked
package dev.muster.core.limits;

import org.jspecify.annotations.NullMarked;
