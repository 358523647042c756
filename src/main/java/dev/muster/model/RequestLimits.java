package dev.muster.model;

import java.time.Duration;

/**
 * The settings under {@code limits}. They hold at each port of each server.
 *
 * @param requestsPerSecond for each token, and for each address that calls without one
 * @param connections of one token
 * @param idleTimeout how long a connection may have no request in progress
 * @param anonymousTimeout the same, until it has shown a valid token
 */
public record RequestLimits(
        @Default("50000") int requestsPerSecond,
        @Default("16000") int connections,
        @Default("11m") Duration idleTimeout,
        @Default("30s") Duration anonymousTimeout) {
    public RequestLimits {
        Require.between("requestsPerSecond", requestsPerSecond, 1, 10_000_000);
        Require.between("connections", connections, 1, 10_000_000);
        Require.between("idleTimeout", idleTimeout, Duration.ofSeconds(1), Duration.ofDays(1));
        Require.between("anonymousTimeout", anonymousTimeout, Duration.ofSeconds(1), Duration.ofDays(1));
    }
}
