package dev.muster.provider.cloud;

import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An answer that is kept for a while. Callers share a question in flight, and a failure is not kept. */
public final class Remembered<T> {
    private static final Duration USUAL = Duration.ofMinutes(5);

    /** It is never set forward or back. */
    private static final InstantSource STEADY = () -> Instant.EPOCH.plusNanos(System.nanoTime());

    private final InstantSource clock;
    private final Supplier<Future<T>> question;
    private final Function<T, Duration> life;
    private @Nullable Future<T> answer;
    private Instant askedAt = Instant.EPOCH;

    public Remembered(Supplier<Future<T>> question) {
        this(question, any -> USUAL);
    }

    public Remembered(Supplier<Future<T>> question, Function<T, Duration> life) {
        this(STEADY, question, life);
    }

    public Remembered(InstantSource clock, Supplier<Future<T>> question, Function<T, Duration> life) {
        this.clock = clock;
        this.question = question;
        this.life = life;
    }

    public Future<T> get() {
        if (answer == null || answer.failed() || (answer.succeeded() && isOld(answer.result()))) {
            askedAt = clock.instant();
            answer = question.get();
        }
        return answer;
    }

    /** Unless it has been replaced already. */
    public void forget(T stale) {
        if (answer != null && stale.equals(answer.result())) answer = null;
    }

    /** Asks again, whatever is known. */
    public Future<T> fresh() {
        if (answer != null && answer.isComplete()) answer = null;
        return get();
    }

    private boolean isOld(T value) {
        return Duration.between(askedAt, clock.instant()).compareTo(life.apply(value)) >= 0;
    }
}
