package dev.muster.agent;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What follows from a process's end, and how it is told. */
final class Crashes {
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(30);
    private static final Duration SETTLED = Duration.ofMillis(100);

    private Crashes() {}

    static Duration backoffAfter(int crashes) {
        Duration doubled = FIRST_BACKOFF.multipliedBy(1L << Math.min(crashes - 1, 20));
        return doubled.compareTo(LONGEST_BACKOFF) < 0 ? doubled : LONGEST_BACKOFF;
    }

    /** How long a process must last to be shown as running: longer after crashes, so that a crash loop does not pass for ready. */
    static Duration settlingAfter(int crashes) {
        return SETTLED.multipliedBy(Math.min(1 + 3L * crashes, 20));
    }

    static String describe(@Nullable Integer code, String lastOutput) {
        String output = lastOutput.isEmpty() ? "" : " Its last output: " + lastOutput;
        if (code == null)
            return "Its process ended; the exit code is unknown, as an earlier agent started it." + output;
        String signal = code > 128 && code <= 128 + 64 ? " (signal %d)".formatted(code - 128) : "";
        return "Its process exited with code %d%s.%s".formatted(code, signal, output);
    }
}
