/** Every connection whose address a user can choose is made through {@link dev.muster.rpc.dial.Dialer}. */
@NullMarked
package dev.muster.rpc.dial;

import org.jspecify.annotations.NullMarked;
