package dev.muster.server;

import dev.muster.model.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Why a server cannot start: one line for the operator, with the cause and the remedy. */
public final class StartFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    public StartFailure(String message) {
        super(message);
    }

    public StartFailure(String message, Throwable cause) {
        super(message, cause);
    }

    static StartFailure cannotWrite(Path directory, IOException cause) {
        return new StartFailure("Cannot write to %s: %s.".formatted(directory, PrivateFiles.describe(cause)), cause);
    }

    /** The value, unless there is a refusal, which is thrown. */
    public static <T> T unless(Outcome<T> outcome) {
        return outcome.fold(value -> value, problem -> {
            throw new StartFailure(problem.detail() + " " + problem.remedy());
        });
    }

    static <T> T await(CompletableFuture<T> step) throws InterruptedException {
        try {
            return step.get();
        } catch (ExecutionException failed) {
            Throwable cause = Objects.requireNonNullElse(failed.getCause(), failed);
            throw new StartFailure(Objects.requireNonNullElse(cause.getMessage(), cause.toString()), cause);
        }
    }
}
