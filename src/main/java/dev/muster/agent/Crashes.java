package dev.muster.agent;

import dev.muster.model.InvalidField;
import dev.muster.model.RunKind;
import dev.muster.model.Spelling;
import java.nio.file.FileSystemException;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** What follows from the end of a run, and how it is told. */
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

    static String describe(RunKind kind, @Nullable Integer code) {
        if (code == null)
            return "Its %s ended; the exit code is unknown, as an earlier agent started it."
                    .formatted(Spelling.of(kind));
        String signal = code > 128 && code <= 128 + 64 ? " (signal %d)".formatted(code - 128) : "";
        return "Its %s exited with code %d%s.".formatted(Spelling.of(kind), code, signal);
    }

    static String withOutput(String story, String lastOutput) {
        return lastOutput.isEmpty() ? story : story + " Its last output: " + lastOutput;
    }

    /** Any failure of the agent, in words for a status or an answer. */
    static String reason(Throwable failure) {
        if (failure instanceof CompletionException && failure.getCause() != null) return reason(failure.getCause());
        if (failure instanceof InvalidField invalid) return invalid.field() + " " + invalid.getMessage();
        // The message of a file system's exception is often no more than a path.
        return failure instanceof FileSystemException || failure.getMessage() == null
                ? failure.toString()
                : failure.getMessage();
    }
}
