/**
 * How Muster reaches one kind of cluster. Start reading at {@link Provider}.
 *
 * <p>Implementations are found by {@link java.util.ServiceLoader}, and nothing imports them. No method may block: each
 * is called on an event loop.
 */
@NullMarked
package dev.muster.provider;

import org.jspecify.annotations.NullMarked;
