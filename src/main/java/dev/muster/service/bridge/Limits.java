package dev.muster.service.bridge;

import dev.muster.bus.ControllerBus;
import java.time.Duration;

/**
 * The bounds on what one token may hold at once, if it is alone: see {@link dev.muster.core.limits.Shares}.
 *
 * @param requests being answered, over all connections
 * @param heldBytes of the large bodies of those requests
 * @param subscriptions over all connections
 * @param signIn how long a connection may stay without showing a valid token
 * @param stall how long a client may read nothing of what waits for it
 * @param sweep how often subscriptions look for events unasked
 */
record Limits(
        int connections,
        int requests,
        long heldBytes,
        int subscriptions,
        Duration signIn,
        Duration stall,
        Duration sweep) {
    static final int FRAME_BYTES = 1 << 20;
    static final int REQUESTS_OF_ONE = 64;
    static final int SUBSCRIPTIONS_OF_ONE = 16;

    /** A connection for which more than this waits is dropped, and not sent another frame. */
    static final int UNSENT_BYTES = 32 << 20;

    /** Longer than any request waits for its answer. */
    static final Duration IDLE = ControllerBus.APPLY.timeout().plusMinutes(1);

    static final Limits STANDARD = new Limits(
            256, 2000, 16L << 20, 256, Duration.ofSeconds(10), Duration.ofSeconds(30), Duration.ofSeconds(5));
}
