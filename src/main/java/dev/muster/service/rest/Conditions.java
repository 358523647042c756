package dev.muster.service.rest;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.IdempotencyKeys;
import dev.muster.core.Terms;
import dev.muster.format.EntityTags;
import dev.muster.format.Source;
import dev.muster.model.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a write asks for beside its body.
 *
 * @param target the method, path and query, spelled one way
 */
record Conditions(Terms terms, @Nullable String idempotencyKey, String target) {
    static Conditions of(Call call) {
        return of(call, call.principal());
    }

    static Conditions of(Call call, Principal principal) {
        if (call.request().headers().contains("If-None-Match")) {
            throw Refusal.invalid(
                    "If-None-Match", "is not taken by writes", "Use POST to create a resource only if it is new.");
        }
        var terms = new Terms(principal, call.query().flag("dryRun"), precondition(call)).from(call.origin());
        List<String> keys = call.request().headers().getAll("Idempotency-Key");
        if (keys.isEmpty()) return new Conditions(terms, null, "");
        if (keys.size() > 1 || !IdempotencyKeys.isValid(keys.get(0))) {
            throw Refusal.invalid(
                    "Idempotency-Key", "must be given once, as " + IdempotencyKeys.FORM, "Use a random UUID.");
        }
        return new Conditions(
                terms,
                keys.get(0),
                call.request().method() + " " + call.context().normalizedPath() + " "
                        + call.query().given());
    }

    private static Terms.@Nullable Precondition precondition(Call call) {
        List<String> given = call.request().headers().getAll("If-Match");
        if (given.isEmpty()) return null;
        if (!call.signature().headers().contains("if-match")) {
            throw Refusal.invalid(
                    "If-Match", "is not taken by this route", "Leave it out, or PUT one resource at its own path.");
        }
        return Refusal.unless(EntityTags.parse("If-Match", String.join(",", given)));
    }

    /** The digest is of the files and not of the raw body, because a client picks a new multipart boundary each time. */
    ControllerBus.@Nullable Idempotency idempotency(List<Source> files) {
        return idempotencyKey == null ? null : IdempotencyKeys.of(terms.principal(), idempotencyKey, target, files);
    }
}
