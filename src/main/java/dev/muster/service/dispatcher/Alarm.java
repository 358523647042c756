package dev.muster.service.dispatcher;

import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;

/** A clock that never jumps, and the one timer that stands for every due time. */
final class Alarm {
    /** Waits are rounded up to this, so that a large fleet wakes the event loop in batches. */
    private static final long GRAIN_MILLIS = 10;

    private final Vertx vertx;
    private final Runnable ring;
    private final long originNanos = System.nanoTime();
    private Instant setFor = Instant.MAX;
    private long timer = -1;

    Alarm(Vertx vertx, Runnable ring) {
        this.vertx = vertx;
        this.ring = ring;
    }

    Instant now() {
        return Instant.EPOCH.plusNanos(System.nanoTime() - originNanos);
    }

    /** Rings at that time or earlier, and never from within this call. {@link Instant#MAX} asks for nothing. */
    void ringBy(Instant time) {
        if (!time.isBefore(setFor)) return;
        Instant now = now();
        boolean overdue = !time.isAfter(now);
        setFor = overdue ? Instant.MIN : time;
        vertx.cancelTimer(timer);
        // A timer even when overdue: unlike a task, it ends with the verticle and lets the event loop read its sockets.
        long delayMillis = overdue ? 1 : (Duration.between(now, time).toMillis() / GRAIN_MILLIS + 1) * GRAIN_MILLIS;
        timer = vertx.setTimer(delayMillis, id -> {
            setFor = Instant.MAX;
            ring.run();
        });
    }
}
