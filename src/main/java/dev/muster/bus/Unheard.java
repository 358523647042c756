package dev.muster.bus;

import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;

/** A handler fails with this to say that it has done nothing, as if it were not there. */
public final class Unheard extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unheard(String why) {
        super(why, null, false, false);
    }

    /** Why, for a failure that it {@link #explains}. */
    public static String reason(Throwable cause) {
        String why = String.valueOf(cause.getMessage());
        return why.startsWith("No handlers for address") ? "it is not running" : why;
    }

    /** Whether an ask that failed so is sure to have had no effect. */
    public static boolean explains(Throwable cause) {
        return cause instanceof Unheard
                || (cause instanceof ReplyException failed && failed.failureType() == ReplyFailure.NO_HANDLERS);
    }
}
