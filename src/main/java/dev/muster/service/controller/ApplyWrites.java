package dev.muster.service.controller;

import dev.muster.bus.AuditBus;
import dev.muster.bus.ControllerBus;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import dev.muster.model.Spelling;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The commands of one apply, on their way to the controller a window at a time. */
final class ApplyWrites {
    private static final int WINDOW = 1000;

    private final EventBus bus;
    private final Writer writer;
    private final Terms terms;
    private final ControllerBus.@Nullable Idempotency whole;
    private @Nullable Problem interruption;

    ApplyWrites(EventBus bus, Writer writer, ControllerBus.Apply apply) {
        this.bus = bus;
        this.writer = writer;
        this.terms = apply.terms().under(apply.ownership());
        this.whole = apply.idempotency();
    }

    /** Trouble that is not about a document ends the apply, so that the client knows to send it again. */
    Optional<Problem> interruption() {
        return Optional.ofNullable(interruption);
    }

    /** The position tells a command from the others of its apply, in a repeat too. After an interruption nothing more is sent. */
    Future<Void> send(
            List<Integer> positions, IntFunction<Command> commands, BiConsumer<Integer, Outcome<Reply>> replies) {
        Future<Void> done = Future.succeededFuture();
        for (int from = 0; from < positions.size(); from += WINDOW) {
            List<Integer> window = positions.subList(from, Math.min(positions.size(), from + WINDOW));
            done = done.compose(before -> interruption != null
                    ? Future.succeededFuture()
                    : Future.all(window.stream()
                                    .map(position -> write(position, commands.apply(position))
                                            .andThen(result -> {
                                                if (result.succeeded()) replies.accept(position, result.result());
                                            }))
                                    .toList())
                            .mapEmpty());
        }
        return done;
    }

    private Future<Outcome<Reply>> write(int position, Command command) {
        ControllerBus.Idempotency part = whole == null
                ? null
                : new ControllerBus.Idempotency(
                        position == 0 ? whole.key() : position + " of " + whole.key(), whole.fingerprint());
        return writer.write(new ControllerBus.Write(command, terms, part)).andThen(result -> {
            if (result.result() instanceof Outcome.Refused<Reply> refused)
                noteTrouble((Command.Targeted) command, refused.problem());
        });
    }

    private void noteTrouble(Command.Targeted command, Problem problem) {
        switch (problem.code()) {
            case IDEMPOTENCY_KEY_REUSED -> interruption = problem;
            case UNAVAILABLE, OUTCOME_UNKNOWN, OVERLOADED ->
                interruption = Troubles.outcomeUnknown("The apply was cut short at %s %s: %s"
                        .formatted(Spelling.of(command.kind()), command.key(), problem.detail()));
            // The apply goes on and is answered as a whole, so no other part hears of this refusal.
            default -> AuditBus.refused(bus, terms.principal(), terms.origin(), command.target(), true, problem.code());
        }
    }
}
