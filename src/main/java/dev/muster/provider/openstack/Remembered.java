package dev.muster.provider.openstack;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An answer that is kept for a while. Callers share a question in flight, and a failure is not kept. */
final class Remembered<T> {
    private static final Duration USUAL = Duration.ofMinutes(5);

    private final Supplier<Future<T>> question;
    private final Function<T, Duration> life;
    private @Nullable Future<T> answer;
    private long askedAt;

    Remembered(Supplier<Future<T>> question) {
        this(question, any -> USUAL);
    }

    Remembered(Supplier<Future<T>> question, Function<T, Duration> life) {
        this.question = question;
        this.life = life;
    }

    Future<T> get() {
        if (answer == null || answer.failed() || (answer.succeeded() && isOld(answer.result()))) {
            askedAt = System.nanoTime();
            answer = question.get();
        }
        return answer;
    }

    /** Unless it has been replaced already. */
    void forget(T stale) {
        if (answer != null && stale.equals(answer.result())) answer = null;
    }

    /** Asks again, whatever is known. */
    Future<T> fresh() {
        if (answer != null && answer.isComplete()) answer = null;
        return get();
    }

    private boolean isOld(T value) {
        return Duration.ofNanos(System.nanoTime() - askedAt).compareTo(life.apply(value)) >= 0;
    }
}
