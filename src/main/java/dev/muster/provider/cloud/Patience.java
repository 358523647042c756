package dev.muster.provider.cloud;

import dev.muster.model.Settings;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a slow cloud be asked by a caller who cannot wait. A question runs on beyond its caller's limit, and its answer serves the next
 * caller, for as long as one request may take.
 */
final class Patience<T> {
    private final Vertx vertx;
    private final Duration wait;
    private final Duration fresh;
    private final Supplier<Future<T>> question;
    private @Nullable Future<T> asked;
    private @Nullable Future<T> last;
    private long askedAt;

    Patience(Vertx vertx, Settings settings, Supplier<Future<T>> question) {
        this.vertx = vertx;
        this.wait = settings.collector().timeout().dividedBy(2).plusMillis(1);
        this.fresh = settings.clouds().timeout();
        this.question = question;
    }

    /** The new answer if it comes in time, else the last one. Empty while the first is awaited. */
    Future<Optional<T>> ask() {
        if (asked == null || asked.isComplete()) {
            last = asked;
            askedAt = System.nanoTime();
            asked = question.get();
        }
        Promise<Optional<T>> answer = Promise.promise();
        long timer = vertx.setTimer(wait.toMillis(), late -> {
            if (System.nanoTime() - askedAt > fresh.toNanos())
                answer.tryFail("The cloud has not answered for " + Spelling.of(fresh) + ".");
            else if (last != null && last.failed()) answer.tryFail(last.cause());
            else answer.tryComplete(Optional.ofNullable(last).map(Future::result));
        });
        asked.onComplete(result -> {
            vertx.cancelTimer(timer);
            if (result.succeeded()) answer.tryComplete(Optional.of(result.result()));
            else answer.tryFail(result.cause());
        });
        return answer.future();
    }
}
