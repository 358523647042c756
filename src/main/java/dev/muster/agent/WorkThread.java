package dev.muster.agent;

import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread that may block, and runs its tasks in turn. After it is closed, tasks are dropped. */
final class WorkThread {
    private static final Logger LOG = LoggerFactory.getLogger(WorkThread.class);

    private final Context context;
    private final ScheduledThreadPoolExecutor executor;

    /** Futures complete on the context. */
    WorkThread(Context context, String name) {
        this.context = context;
        this.executor =
                new ScheduledThreadPoolExecutor(1, task -> daemon(task, name), new ThreadPoolExecutor.DiscardPolicy());
        executor.setRemoveOnCancelPolicy(true);
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    }

    <T> Future<T> call(Callable<T> task) {
        var result = new CompletableFuture<T>();
        executor.execute(() -> {
            try {
                result.complete(task.call());
            } catch (Exception failure) {
                result.completeExceptionally(failure);
            }
        });
        return Future.fromCompletionStage(result, context);
    }

    void run(Runnable task) {
        executor.execute(logged(task));
    }

    /** Gives what cancels it. */
    Runnable after(Duration delay, Runnable task) {
        var scheduled = executor.schedule(logged(task), delay.toNanos(), TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    /** Drops all that waits, and lets the task that runs finish. */
    void close() {
        executor.shutdown();
        executor.getQueue().clear();
    }

    private static Runnable logged(Runnable task) {
        return () -> {
            try {
                task.run();
            } catch (RuntimeException bug) {
                LOG.error("A task of the agent threw", bug);
            }
        };
    }

    private static Thread daemon(Runnable task, String name) {
        var thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
