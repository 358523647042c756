package dev.muster.service.store;

import io.vertx.pgclient.PgException;
import java.util.Objects;

/** Puts the database's failures into words. */
final class Failures {
    private Failures() {}

    static String cannotConnect(Database database, Throwable failure) {
        return "Cannot connect to the database %s: %s. Check database.url, and that PostgreSQL runs."
                .formatted(database, describe(failure));
    }

    /** The innermost cause, on one line and without a full stop. */
    static String describe(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) cause = cause.getCause();
        String message = cause instanceof PgException refusal ? refusal.getErrorMessage() : cause.getMessage();
        return Objects.requireNonNullElse(message, cause.getClass().getSimpleName())
                .strip()
                .replaceAll("\\s+", " ")
                .replaceAll("\\.$", "");
    }
}
