/**
 * Simulated hosts and clusters. Start reading at {@link dev.muster.provider.hosts.simulator.Simulator}.
 *
 * <p>It is the far side of provider {@code fake}, as an agent is of {@code nodes}: it is reached only by message, and
 * never reads Muster's state. It sets no timers, and works out each instance's state from the time.
 */
@NullMarked
package dev.muster.provider.hosts.simulator;

import org.jspecify.annotations.NullMarked;
