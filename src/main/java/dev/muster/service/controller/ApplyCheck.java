package dev.muster.service.controller;

import dev.muster.bus.ControllerBus;
import dev.muster.core.application.Definitions;
import dev.muster.core.cluster.Overreach;
import dev.muster.core.control.Controller;
import dev.muster.model.ErrorCode;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Right;
import dev.muster.model.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.function.Function;

/** What stops a whole apply before anything is stored. */
final class ApplyCheck {
    private static final int MOST_ERRORS = 100;

    private ApplyCheck() {}

    static Optional<Problem> of(Controller controller, ControllerBus.Apply apply) {
        // First, because the other checks tell of what exists.
        Optional<Problem> forbidden = forbidden(apply);
        if (forbidden.isPresent()) return forbidden;
        if (apply.manifests().isEmpty()
                && apply.ownership().prune()
                && !apply.ownership().allowEmpty()) {
            return Optional.of(new Problem(
                    ErrorCode.INVALID,
                    "There are no documents, so all that belongs to owner %s would be pruned. Nothing was done."
                            .formatted(apply.ownership().owner()),
                    "Check the input. If that is meant, say so with --allow-empty."));
        }
        for (Resource resource : apply.resources()) {
            Optional<Problem> beyond = Overreach.obstacle(
                    controller.situation().fleet(), apply.terms().principal(), resource);
            if (beyond.isPresent())
                return beyond.map(problem ->
                        new Problem(problem.code(), "Nothing was stored. " + problem.detail(), problem.remedy()));
        }
        var errors = new ArrayList<Problem.FieldError>();
        var remedies = new LinkedHashSet<String>();
        Function<Resource, Optional<Problem>> references =
                Definitions.checker(controller.situation().fleet().library(), apply.resources());
        for (Resource resource : apply.resources()) {
            Problem problem = errors.size() < MOST_ERRORS
                    ? controller
                            .check(resource)
                            .or(() -> references.apply(resource))
                            .orElse(null)
                    : null;
            if (problem == null) continue;
            remedies.add(problem.remedy());
            String subject = " (in %s %s)".formatted(Spelling.of(resource.kind()), resource.key());
            problem.errors()
                    .forEach(error -> errors.add(new Problem.FieldError(error.path(), error.message() + subject)));
            if (problem.errors().isEmpty())
                errors.add(new Problem.FieldError("kind", "cannot be applied: " + problem.detail()));
        }
        if (errors.isEmpty()) return Optional.empty();
        String detail = "Nothing was stored, because %s %s."
                .formatted(errors.get(0).path(), errors.get(0).message());
        return Optional.of(new Problem(ErrorCode.INVALID, detail, String.join(" ", remedies), errors));
    }

    private static Optional<Problem> forbidden(ControllerBus.Apply apply) {
        Principal sender = apply.terms().principal();
        if (sender.administersAll()) return Optional.empty();
        for (Resource resource : apply.resources()) {
            Problem refusal = Right.toWrite(resource.kind())
                    .refusal(sender, resource.key())
                    .orElse(null);
            if (refusal == null) continue;
            String home = resource.kind().namespaced()
                    ? " in namespace " + resource.key().namespace()
                    : "";
            return Optional.of(new Problem(
                    ErrorCode.FORBIDDEN,
                    "Nothing was stored, because of %s %s%s. %s"
                            .formatted(
                                    Spelling.of(resource.kind()), resource.key().name(), home, refusal.detail()),
                    refusal.remedy()));
        }
        return Optional.empty();
    }
}
