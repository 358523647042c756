package dev.muster.cli;

import java.util.concurrent.CountDownLatch;

/**
 * Turns SIGTERM and Ctrl-C into an interruption of the thread that made it, and keeps the JVM alive until that thread has
 * cleaned up and closed it. A stop that was asked for is no failure, so the exit status is then 0.
 */
final class StopSignal implements AutoCloseable {
    interface Start {
        void run() throws InterruptedException;
    }

    private final Thread owner = Thread.currentThread();
    private final Thread hook = new Thread(this::stop, "stop");
    private final CountDownLatch closed = new CountDownLatch(1);
    private boolean cleaningUp;

    StopSignal() {
        Runtime.getRuntime().addShutdownHook(hook);
    }

    /** Runs the start, and returns at the signal, even one that comes half-way through it. */
    void await(Start start) {
        try {
            start.run();
            closed.await();
        } catch (InterruptedException signalled) {
            return;
        } finally {
            synchronized (this) {
                cleaningUp = true;
                Thread.interrupted();
            }
        }
    }

    @Override
    public void close() {
        closed.countDown();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shuttingDown) {
            return;
        }
    }

    private void stop() {
        synchronized (this) {
            if (!cleaningUp) owner.interrupt();
        }
        try {
            closed.await();
            Runtime.getRuntime().halt(0);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
