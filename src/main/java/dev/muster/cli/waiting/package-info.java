/** Waits until resources reach a state, and says what holds them up. */
@NullMarked
package dev.muster.cli.waiting;

import org.jspecify.annotations.NullMarked;
