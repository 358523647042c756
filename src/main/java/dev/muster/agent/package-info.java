/**
 * Runs instances on one host. Start reading at {@link AgentVerticle}.
 *
 * <p>The link to Muster lives on the event loop. All that touches files or processes lives on one {@link WorkThread},
 * so it needs no locks, and goes on without the link. There a {@link Supervisor} keeps each instance running, through the
 * {@link Runner} of its kind.
 */
@NullMarked
package dev.muster.agent;

import org.jspecify.annotations.NullMarked;
