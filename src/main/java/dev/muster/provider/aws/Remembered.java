package dev.muster.provider.aws;

import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An answer that serves for a while. Callers share a question in flight, and a failure is not kept. */
final class Remembered<T> {
    private final InstantSource clock;
    private final Duration life;
    private final Supplier<Future<T>> question;
    private @Nullable Future<T> answer;
    private Instant until = Instant.MIN;

    Remembered(InstantSource clock, Duration life, Supplier<Future<T>> question) {
        this.clock = clock;
        this.life = life;
        this.question = question;
    }

    Future<T> get() {
        if (answer == null
                || answer.failed()
                || (answer.isComplete() && clock.instant().isAfter(until))) {
            until = clock.instant().plus(life);
            answer = question.get();
        }
        return answer;
    }
}
