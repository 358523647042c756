package dev.muster.service.rest;

import dev.muster.bus.Address;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import io.vertx.core.eventbus.ReplyException;
import io.vertx.core.eventbus.ReplyFailure;

/** Asks the other parts, and says what their silence means to a client. Every failure is a {@link Refusal}. */
record Backend(EventBus bus) {
    <Q, A> Future<A> ask(String part, Address<Q, A> address, Q request) {
        return address.ask(bus, request).recover(cause -> Future.failedFuture(unavailable(part, cause)));
    }

    <Q, A> Future<A> read(Address<Q, Outcome<A>> address, Q request) {
        return ask("store", address, request).map(Refusal::unless);
    }

    <Q, A> Future<A> write(Address<Q, Outcome<A>> address, Q request) {
        return address.ask(bus, request)
                .recover(cause ->
                        Future.failedFuture(nobodyListened(cause) ? unavailable("controller", cause) : unknown(cause)))
                .map(Refusal::unless);
    }

    private static boolean nobodyListened(Throwable cause) {
        return cause instanceof ReplyException failed && failed.failureType() == ReplyFailure.NO_HANDLERS;
    }

    private static Refusal unavailable(String part, Throwable cause) {
        return new Refusal(
                ErrorCode.UNAVAILABLE,
                "The " + part + " is not available (" + explain(cause) + "). Nothing was done.",
                "Try again shortly. If it lasts, see the server's log.");
    }

    private static Refusal unknown(Throwable cause) {
        return new Refusal(
                ErrorCode.OUTCOME_UNKNOWN,
                "The write may or may not have been stored (" + explain(cause) + ").",
                "Repeat it with the same Idempotency-Key, or read the resource to find out.");
    }

    private static String explain(Throwable cause) {
        if (nobodyListened(cause)) return "it is not running";
        if (cause instanceof ReplyException failed && failed.failureType() == ReplyFailure.TIMEOUT)
            return "no answer came in time";
        return String.valueOf(cause.getMessage());
    }
}
