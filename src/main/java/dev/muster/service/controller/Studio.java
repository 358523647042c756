package dev.muster.service.controller;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.Rotation;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Snapshot;
import dev.muster.core.control.Controller;
import dev.muster.core.control.Prune;
import dev.muster.core.fleet.Fleet;
import dev.muster.core.fleet.Policy;
import dev.muster.core.fleet.Situation;
import dev.muster.core.limits.Shares;
import dev.muster.core.rehearsal.Forecast;
import dev.muster.core.rehearsal.MoveCheck;
import dev.muster.core.rehearsal.Rehearsal;
import dev.muster.core.workload.Explainer;
import dev.muster.format.Differences;
import dev.muster.model.Applied;
import dev.muster.model.Explanation;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Plan;
import dev.muster.model.Principal;
import dev.muster.model.Resource;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Answers questions about what would happen, on a copy of the fleet and off the controller's event loop. One copy exists
 * at a time, and the controller pays only for copying references.
 */
final class Studio {
    private static final int MOST_WAITING = 32;
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    private final Vertx vertx;
    private final Controller controller;
    private final Rotation<String> turns = new Rotation<>();
    private final Shares<String> waiting = new Shares<>(MOST_WAITING);

    Studio(Vertx vertx, Controller controller) {
        this.vertx = vertx;
        this.controller = controller;
    }

    Future<Outcome<Explanation>> explain(ControllerBus.Explain question) {
        return study(
                "namespace " + question.key().namespace(),
                (snapshot, policy) -> Explainer.explain(
                        new Controller(snapshot, policy, 0, Term.now()).situation(), question.kind(), question.key()));
    }

    Future<Outcome<Plan>> plan(ControllerBus.Apply apply) {
        List<Manifest> manifests = apply.manifests();
        return study(apply.terms().principal().uid(), (snapshot, policy) -> {
            List<Resource> resources = apply.resources();
            // Not on the rehearsal's fleet, where what is under way has ended already.
            Prune prune = apply.ownership().prune()
                    ? Prune.of(
                            new Fleet(snapshot),
                            apply.ownership(),
                            resources,
                            apply.terms().principal())
                    : Prune.NOTHING;
            Forecast forecast = Forecast.of(
                    rehearsal(snapshot, policy), apply.terms().principal(), resources, apply.ownership(), prune);
            List<Plan.Item> items = IntStream.range(0, manifests.size())
                    .mapToObj(i -> item(manifests.get(i), forecast.steps().get(i)))
                    .toList();
            return new Outcome.Ok<>(new Plan(
                    items,
                    forecast.leftovers(),
                    forecast.starts(),
                    forecast.stops(),
                    forecast.waiting(),
                    forecast.warnings()));
        });
    }

    /** Refuses a drain or a move that could not finish. */
    Future<Outcome<Empty>> checkMove(Command.Targeted command, Principal asker) {
        return study(
                asker.uid(),
                (snapshot, policy) -> MoveCheck.obstacle(rehearsal(snapshot, policy), command, asker)
                        .<Outcome<Empty>>map(Outcome.Refused::new)
                        .orElse(new Outcome.Ok<>(Empty.VALUE)));
    }

    private <T> Future<Outcome<T>> study(String asker, BiFunction<Snapshot, Policy, Outcome<T>> work) {
        if (!waiting.take(asker, 1))
            return Troubles.refuse(Troubles.overloaded(
                    waiting.heldBy(asker) + " plans, explanations and drain checks are waiting already."));

        Future<Outcome<T>> result = turns.run(asker, () -> {
            Situation situation = controller.situation();
            Snapshot snapshot = situation.fleet().snapshot();
            return vertx.executeBlocking(() -> work.apply(snapshot, situation.policy()), false);
        });

        return result.andThen(done -> waiting.release(asker, 1));
    }

    private static Rehearsal rehearsal(Snapshot snapshot, Policy policy) {
        return rehearsal(snapshot, policy, Term.now(), TIME_LIMIT);
    }

    static Rehearsal rehearsal(Snapshot snapshot, Policy policy, Instant now, Duration limit) {
        long deadline = System.nanoTime() + limit.toNanos();
        return new Rehearsal(snapshot, policy, now, () -> System.nanoTime() - deadline > 0);
    }

    private static Plan.Item item(Manifest manifest, Forecast.Step step) {
        Applied.Item item = Applier.item(manifest, step.reply());
        Resource after =
                step.reply() instanceof Outcome.Ok<Reply> ok && ok.value().resource() != null
                        ? ok.value().resource()
                        : manifest.resource();
        List<Plan.Difference> differences =
                step.before() == null ? List.of() : Differences.between(step.before(), after);
        return new Plan.Item(
                item.kind(),
                item.namespace(),
                item.name(),
                item.result(),
                differences,
                item.warnings(),
                item.problem());
    }
}
