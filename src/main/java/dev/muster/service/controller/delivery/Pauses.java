package dev.muster.service.controller.delivery;

import dev.muster.model.Settings;

/** The waits between attempts, all derived from {@code delivery.backoff}. */
record Pauses(Settings.Deliveries settings) {
    private static final long LONGEST_DOUBLED_MILLIS = 60_000;
    private static final long SHORTEST_OPEN_MILLIS = 1000;

    /** Retries count from 1. */
    long beforeRetryMillis(int retry) {
        long first = settings.backoff().toMillis();
        return Math.max(first, Math.min(first << (retry - 1), LONGEST_DOUBLED_MILLIS));
    }

    /** How long a breaker stays open: longer than one more doubling, so that a round has a clear end. */
    long openMillis() {
        return Math.max(SHORTEST_OPEN_MILLIS, 3 * beforeRetryMillis(Math.max(1, settings.retries())));
    }
}
