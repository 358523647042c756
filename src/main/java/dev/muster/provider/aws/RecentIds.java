package dev.muster.provider.aws;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/** Ids, each kept for a time. */
final class RecentIds {
    private final InstantSource clock;
    private final Duration life;
    private final Map<String, Instant> until = new HashMap<>();

    RecentIds(InstantSource clock, Duration life) {
        this.clock = clock;
        this.life = life;
    }

    void add(String id) {
        Instant now = clock.instant();
        until.values().removeIf(now::isAfter);
        until.put(id, now.plus(life));
    }

    boolean has(String id) {
        return until.getOrDefault(id, Instant.MIN).isAfter(clock.instant());
    }
}
