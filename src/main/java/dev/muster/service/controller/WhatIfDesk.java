package dev.muster.service.controller;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.Rotation;
import dev.muster.core.Snapshot;
import dev.muster.core.Terms;
import dev.muster.core.control.Controller;
import dev.muster.core.fleet.Policy;
import dev.muster.core.limits.Shares;
import dev.muster.core.rehearsal.Drill;
import dev.muster.core.rehearsal.EveryLoss;
import dev.muster.core.rehearsal.Rehearsal;
import dev.muster.model.Impact;
import dev.muster.model.LossRanking;
import dev.muster.model.Manifest;
import dev.muster.model.Outcome;
import dev.muster.model.Ownership;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Answers what-if questions off the controller's event loop, on one copy of the fleet at a time. It has a line apart from
 * the {@link Studio}'s, so that no drain waits for it. A ranking takes a turn for each loss, so others get in between.
 */
final class WhatIfDesk {
    private static final int MOST_QUESTIONS = 8;
    private static final int MOST_RANKINGS = 2;
    private static final Duration FOR_ONE = Duration.ofSeconds(30);
    private static final Duration FOR_RANKING = Duration.ofMinutes(5);

    private final Vertx vertx;
    private final Controller controller;
    private final Rotation<String> turns = new Rotation<>();
    private final Shares<String> questions = new Shares<>(MOST_QUESTIONS);
    private final Shares<String> rankings = new Shares<>(MOST_RANKINGS);
    private final Set<String> awaited = new HashSet<>();

    WhatIfDesk(Vertx vertx, Controller controller) {
        this.vertx = vertx;
        this.controller = controller;
    }

    Future<Outcome<Impact>> one(ControllerBus.Suppose question) {
        return within(
                questions,
                question,
                "what-if questions",
                () -> study(
                        question,
                        rehearsals -> new Drill(rehearsals.get(), question.asker(), question.supposition())
                                .run(question.limit())));
    }

    Future<Outcome<LossRanking>> each(ControllerBus.SupposeEach each) {
        ControllerBus.Suppose question = each.besides();
        long deadline = System.nanoTime() + FOR_RANKING.toNanos();
        BooleanSupplier wanted = () -> awaited.contains(each.ticket()) && System.nanoTime() - deadline < 0;
        awaited.add(each.ticket());
        return within(rankings, question, "rankings of losses", () -> rank(each, wanted))
                .andThen(done -> awaited.remove(each.ticket()));
    }

    /** The loss that is being tried is finished first. */
    Future<Outcome<Empty>> leave(String ticket) {
        awaited.remove(ticket);
        return Future.succeededFuture(new Outcome.Ok<>(Empty.VALUE));
    }

    private static <T> Future<Outcome<T>> within(
            Shares<String> shares, ControllerBus.Suppose question, String what, Supplier<Future<Outcome<T>>> work) {
        String asker = question.asker().uid();
        if (!shares.take(asker, 1))
            return Troubles.refuse(Troubles.overloaded("Too many " + what + " are under way already."));
        return work.get().andThen(done -> shares.release(asker, 1));
    }

    private Future<Outcome<LossRanking>> rank(ControllerBus.SupposeEach each, BooleanSupplier wanted) {
        ControllerBus.Suppose question = each.besides();
        return study(
                        question,
                        rehearsals -> EveryLoss.of(rehearsals, question.asker(), question.supposition(), each.domain()))
                .compose(begun -> begun.<Future<Outcome<LossRanking>>>fold(
                        losses -> rank(question, losses, wanted), Troubles::refuse));
    }

    private Future<Outcome<LossRanking>> rank(
            ControllerBus.Suppose question, EveryLoss losses, BooleanSupplier wanted) {
        Promise<Void> over = Promise.promise();
        tryAll(question.asker().uid(), losses, wanted, over);
        return over.future().map(nothing -> new Outcome.Ok<>(losses.ranking(question.limit())));
    }

    /** With a promise, since a chain of thousands of futures would overflow the stack as it completes. */
    private void tryAll(String asker, EveryLoss losses, BooleanSupplier wanted, Promise<Void> over) {
        if (losses.isDone() || !wanted.getAsBoolean()) {
            over.complete();
            return;
        }
        turns.run(
                        asker,
                        () -> vertx.executeBlocking(
                                () -> {
                                    losses.tryNext();
                                    return true;
                                },
                                false))
                .onSuccess(tried -> tryAll(asker, losses, wanted, over))
                .onFailure(over::fail);
    }

    /** Its documents are held to all that an apply of them would be, the asker's rights included. */
    private <T> Future<Outcome<T>> study(
            ControllerBus.Suppose question, Function<Supplier<Rehearsal>, Outcome<T>> work) {
        List<Manifest> documents = Stream.concat(
                        question.supposition().add().stream(), question.supposition().apply().stream())
                .toList();
        return turns.run(
                question.asker().uid(),
                () -> ApplyCheck.of(
                                controller,
                                new ControllerBus.Apply(documents, Ownership.NONE, Terms.of(question.asker()), null))
                        .<Future<Outcome<T>>>map(Troubles::refuse)
                        .orElseGet(() -> {
                            Snapshot snapshot = controller.situation().fleet().snapshot();
                            Policy policy = controller.situation().policy();
                            Instant now = Term.now();
                            return vertx.executeBlocking(
                                    () -> work.apply(() -> Studio.rehearsal(snapshot, policy, now, FOR_ONE)), false);
                        }));
    }
}
