package dev.muster.cli.client;

import java.time.Duration;

/** Waits between attempts. */
public final class Pause {
    private Pause() {}

    public static void of(Duration length) {
        try {
            Thread.sleep(Math.max(0, length.toMillis()));
        } catch (InterruptedException stop) {
            throw interrupted();
        }
    }

    /** Keeps the thread's interrupt, and gives what ends the command. */
    public static Failure interrupted() {
        Thread.currentThread().interrupt();
        return new Failure("Interrupted.", "");
    }
}
