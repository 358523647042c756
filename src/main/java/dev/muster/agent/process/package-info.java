/**
 * Starts, recognises and ends processes, knowing nothing of Muster. Start reading at {@link Launch}.
 *
 * <p>Everything here blocks on the operating system, so none of it may run on an event loop.
 */
@NullMarked
package dev.muster.agent.process;

import org.jspecify.annotations.NullMarked;
