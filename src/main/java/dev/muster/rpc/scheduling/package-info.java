/**
 * The protocol of {@code scheduler.proto}. Start reading at {@link Feed}, the controller's end, and {@link Pools}, the
 * scheduler's. Neither does any I/O.
 */
@NullMarked
package dev.muster.rpc.scheduling;

import org.jspecify.annotations.NullMarked;
