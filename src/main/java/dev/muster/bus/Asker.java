package dev.muster.bus;

import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;

/** Asks the other parts on a client's behalf, and says what their silence means to it. Its futures never fail. */
public record Asker(EventBus bus) {
    /** For what changes nothing. The part is named in a refusal. */
    public <Q, A> Future<Outcome<A>> read(String part, Address<Q, Outcome<A>> address, Q request) {
        return address.ask(bus, request).otherwise(cause -> new Outcome.Refused<>(unavailable(part, cause)));
    }

    public <Q, A> Future<Outcome<A>> write(Address<Q, Outcome<A>> address, Q request) {
        return address.ask(bus, request)
                .otherwise(cause -> new Outcome.Refused<>(
                        Unheard.explains(cause) ? unavailable("controller", cause) : unknown(cause)));
    }

    public static Problem unavailable(String part, Throwable cause) {
        return new Problem(
                ErrorCode.UNAVAILABLE,
                "The " + part + " is not available (" + explain(cause) + "). Nothing was done.",
                "Try again shortly. If it lasts, see the server's log.");
    }

    private static Problem unknown(Throwable cause) {
        return new Problem(
                ErrorCode.OUTCOME_UNKNOWN,
                "The write may or may not have been stored (" + explain(cause) + ").",
                "Repeat it with the same Idempotency-Key, or read the resource to find out.");
    }

    private static String explain(Throwable cause) {
        if (Unheard.explains(cause)) return Unheard.reason(cause);
        if (cause instanceof ReplyException failed && failed.failureType() == ReplyFailure.TIMEOUT)
            return "no answer came in time";
        return String.valueOf(cause.getMessage());
    }
}
