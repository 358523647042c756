package dev.muster.service.rest;

import java.time.Duration;

/**
 * The bounds on what one caller may hold at once, if it is alone: see {@link dev.muster.core.limits.Shares}.
 *
 * @param requests being answered, not counting open streams
 * @param heldBytes of large bodies, which wait outside the heap
 * @param stall how long a client may send nothing of its body, or read nothing of its stream
 * @param sweep how often streams look for events unasked, and say that they are alive
 */
record Limits(int requests, long heldBytes, int streams, Duration stall, Duration sweep) {
    static final int MIB = 1 << 20;
    static final int RESOURCE_BYTES = MIB;
    static final int APPLY_BYTES = 64 * MIB;

    static final Limits STANDARD =
            new Limits(2000, 2L * APPLY_BYTES, 256, Duration.ofSeconds(30), Duration.ofSeconds(5));
}
