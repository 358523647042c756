/** The life of tokens, and the checks of a caller's rights that need the fleet. Start at {@link dev.muster.core.access.Tokens}. */
@NullMarked
package dev.muster.core.access;

import org.jspecify.annotations.NullMarked;
