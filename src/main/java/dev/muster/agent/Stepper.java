package dev.muster.agent;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a step on the work thread again and again, each time after the pause that it gives, and waits for work in between. */
final class Stepper {
    static final Duration LOOK_AGAIN = Duration.ofSeconds(1);

    /** Work on another thread, and the step that follows it. */
    private record Errand(Future<?> work, Supplier<Duration> then) {}

    private final WorkThread thread;
    private final Runnable chore;
    private final Supplier<Optional<Duration>> step;
    private long stageBeganNanos = System.nanoTime();
    private @Nullable Errand errand;
    private Runnable cancelNextStep = () -> {};

    /**
     * @param chore done at every turn, also while work is awaited
     * @param step gives no pause when there is nothing more to do
     */
    Stepper(WorkThread thread, Runnable chore, Supplier<Optional<Duration>> step) {
        this.thread = thread;
        this.chore = chore;
        this.step = step;
    }

    void stepAfter(Duration delay) {
        cancelNextStep.run();
        cancelNextStep = thread.after(delay, () -> {
            // Set first, so that it goes on even after a step that throws.
            stepAfter(LOOK_AGAIN);
            turn().ifPresentOrElse(this::stepAfter, () -> cancelNextStep.run());
        });
    }

    /** Goes on when the work is done, unless a new stage has begun by then. */
    <T> Duration after(CompletableFuture<T> work, Function<T, Duration> then, Function<String, Duration> failed) {
        Future<T> outcome = Future.fromCompletionStage(work);
        var next = new Errand(
                outcome,
                () -> outcome.succeeded()
                        ? then.apply(outcome.result())
                        : failed.apply(Crashes.reason(outcome.cause())));
        if (outcome.isComplete()) return next.then().get();
        errand = next;
        outcome.onComplete(done -> thread.run(() -> {
            if (next.equals(errand)) stepAfter(Duration.ZERO);
        }));
        return LOOK_AGAIN;
    }

    void beginStage() {
        errand = null;
        stageBeganNanos = System.nanoTime();
    }

    Duration inStage() {
        return Duration.ofNanos(System.nanoTime() - stageBeganNanos);
    }

    /** A pause that grows with the time in this stage. */
    Duration patience(long leastMillis, long mostMillis) {
        return Duration.ofMillis(Math.max(leastMillis, Math.min(inStage().toMillis() / 4, mostMillis)));
    }

    private Optional<Duration> turn() {
        chore.run();
        Errand awaited = errand;
        if (awaited == null) return step.get();
        if (!awaited.work().isComplete()) return Optional.of(LOOK_AGAIN);
        errand = null;
        return Optional.of(awaited.then().get());
    }
}
