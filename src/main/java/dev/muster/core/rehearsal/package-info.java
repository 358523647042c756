/**
 * Runs the real decisions on a copy of the fleet, to tell what would happen. Start reading at {@link Rehearsal}. {@link
 * Forecast} asks it for a plan, {@link MoveCheck} before a drain, and {@link Drill} and {@link EveryLoss} for a what-if.
 */
@NullMarked
package dev.muster.core.rehearsal;

import org.jspecify.annotations.NullMarked;
