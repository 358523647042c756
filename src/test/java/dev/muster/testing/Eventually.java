package dev.muster.testing;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;

/** Waits for real sockets and processes: for a condition, never for a length of time. The limit only ends a failing test. */
public final class Eventually {
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private Eventually() {}

    /** Assertions that may not hold yet. */
    public interface Check {
        void run() throws Exception;
    }

    public static void eventually(Check check) {
        eventuallyGet(() -> {
            check.run();
            return true;
        });
    }

    /** For a back end that takes minutes, and that every question slows down. */
    public static void slowly(Duration limit, Check check) {
        repeat(limit, 1000, () -> {
            check.run();
            return true;
        });
    }

    public static <T> T eventuallyGet(Callable<T> attempt) {
        return repeat(LIMIT, 100, attempt);
    }

    private static <T> T repeat(Duration limit, long longestPauseMillis, Callable<T> attempt) {
        long deadline = System.nanoTime() + limit.toNanos();
        for (long pauseMillis = 2; ; pauseMillis = Math.min(longestPauseMillis, pauseMillis * 2)) {
            try {
                return attempt.call();
            } catch (Exception | AssertionError notYet) {
                if (System.nanoTime() > deadline)
                    throw new AssertionError("Still not so after " + limit + ": " + notYet.getMessage(), notYet);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(pauseMillis));
        }
    }

    /** The future's result; its failure is the cause of what is thrown. */
    public static <T> T await(Future<T> future) {
        CompletableFuture<T> result = future.toCompletionStage().toCompletableFuture();
        try {
            return result.get(LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException failed) {
            throw new IllegalStateException(failed.getCause().getMessage(), failed.getCause());
        } catch (InterruptedException | TimeoutException stuck) {
            throw new AssertionError("No result after " + LIMIT, stuck);
        }
    }
}
