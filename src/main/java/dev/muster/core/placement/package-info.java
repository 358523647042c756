/**
 * Chooses clusters for instances. Start reading at {@link Planner}.
 *
 * <p>A scheduler keeps a {@link Pool} and makes offers. An offer is only a proposal: the controller runs {@link Merge},
 * with the same {@link Fit} rule, on the state as it is by then.
 */
@NullMarked
package dev.muster.core.placement;

import org.jspecify.annotations.NullMarked;
