/**
 * Decides which orders a dispatcher is sent, which call a cluster gets next, and what its answers mean. Start reading at
 * {@link Worklist}.
 */
@NullMarked
package dev.muster.core.dispatch;

import org.jspecify.annotations.NullMarked;
