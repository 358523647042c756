/** Decisions about machines in clouds. {@link Provisioning} says which ones a cluster should have, and {@link Yard} which calls make that true. */
@NullMarked
package dev.muster.core.provisioning;

import org.jspecify.annotations.NullMarked;
