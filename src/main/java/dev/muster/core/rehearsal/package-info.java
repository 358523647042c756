/** Runs the real decisions on a copy of the fleet, to tell what would happen. Start reading at {@link Rehearsal}. */
@NullMarked
package dev.muster.core.rehearsal;

import org.jspecify.annotations.NullMarked;
