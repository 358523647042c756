/**
 * Every decision that Muster makes. Start reading at {@code control.Controller}.
 *
 * <p>No Vert.x, SQL, JSON, clock or randomness here or below, so the same code runs in production and on a virtual
 * clock. This package holds what goes into decisions and what comes out.
 */
@NullMarked
package dev.muster.core;

import org.jspecify.annotations.NullMarked;
