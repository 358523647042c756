package dev.muster.provider.kubernetes.client;

import io.vertx.core.Future;
import java.util.Arrays;
import java.util.function.Function;

/** The API server answered, with a status that is no success. */
public final class Declined extends RuntimeException {
    public static final int BAD_REQUEST = 400;
    public static final int UNAUTHORIZED = 401;
    public static final int FORBIDDEN = 403;
    public static final int NOT_FOUND = 404;
    public static final int CONFLICT = 409;
    public static final int GONE = 410;
    public static final int TOO_LARGE = 413;
    public static final int INVALID = 422;
    public static final int TOO_MANY_REQUESTS = 429;
    public static final int UNAVAILABLE = 503;

    private static final long serialVersionUID = 1;
    private static final int LONGEST = 600;

    private final int status;
    private final String words;

    Declined(int status, String words) {
        super(null, null, false, false);
        this.status = status;
        this.words = words.length() > LONGEST ? words.substring(0, LONGEST) + "..." : words;
    }

    public static boolean with(Throwable cause, int... statuses) {
        return cause instanceof Declined declined && Arrays.stream(statuses).anyMatch(one -> one == declined.status);
    }

    /** For {@link Future#recover}, where these statuses are an answer and no failure. */
    public static <T> Function<Throwable, Future<T>> meaning(T answer, int... statuses) {
        return cause -> with(cause, statuses) ? Future.succeededFuture(answer) : Future.failedFuture(cause);
    }

    public int status() {
        return status;
    }

    /** The same answer, with other words. */
    public Declined saying(String others) {
        return new Declined(status, others);
    }

    /** The server's own explanation. */
    public String words() {
        return words;
    }

    @Override
    public String getMessage() {
        return "The API server answered %d: %s.".formatted(status, words);
    }
}
