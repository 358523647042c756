package dev.muster.service.controller;

import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import io.vertx.core.Future;

/** The controller's refusals. The problems here are about Muster's own state, and not about the request. */
final class Troubles {
    private Troubles() {}

    static <T> Future<Outcome<T>> refuse(Problem problem) {
        return Future.succeededFuture(new Outcome.Refused<>(problem));
    }

    static Problem unavailable(String why) {
        return new Problem(
                ErrorCode.UNAVAILABLE,
                "Nothing was stored. " + why,
                "Try again shortly. Instances keep running meanwhile.");
    }

    static Problem outcomeUnknown(String why) {
        return new Problem(
                ErrorCode.OUTCOME_UNKNOWN,
                "The write may or may not have been stored. " + why,
                "Read the resource, or repeat the request with the same Idempotency-Key.");
    }

    static Problem overloaded(String why) {
        return new Problem(ErrorCode.OVERLOADED, "Nothing was stored. " + why, "Slow down, and try again shortly.");
    }
}
