package dev.muster.service.controller;

import dev.muster.bus.ControllerBus;
import dev.muster.bus.Empty;
import dev.muster.bus.StoreBus;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.rehearsal.MoveCheck;
import dev.muster.format.MergePatch;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Principal;
import dev.muster.model.Problem;
import dev.muster.model.Resource;
import dev.muster.model.Token;
import io.vertx.core.Future;
import io.vertx.core.eventbus.EventBus;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns writes into commands: once for each idempotency key, and with a patch laid over the resource as it then is. */
final class Writer {
    private static final int MOST_PATCH_WAITS = 1000;

    private final EventBus bus;
    private final Term term;
    private final Map<String, Attempt> underWay = new HashMap<>();

    private record Attempt(String fingerprint, Future<Outcome<Reply>> reply) {}

    /** Submits a command, with the receipts that it is given. */
    private interface Work {
        Future<Outcome<Reply>> run(Waiters.@Nullable Receipts receipts);
    }

    Writer(EventBus bus, Term term) {
        this.bus = bus;
        this.term = term;
    }

    Future<Outcome<Reply>> write(ControllerBus.Write write) {
        return once(
                write.idempotency(),
                write.terms(),
                receipts -> checked(write.command(), write.terms())
                        .compose(check -> check.fold(
                                passed -> term.submit(write.command(), write.terms(), receipts), Troubles::refuse)));
    }

    Future<Outcome<Principal>> spend(Terms bearer) {
        return term.submit(new Command.SpendToken(), bearer, null)
                .map(outcome -> outcome.then(
                        reply -> new Outcome.Ok<>(((Token) Objects.requireNonNull(reply.resource())).principal())));
    }

    private Future<Outcome<Empty>> checked(Command command, Terms terms) {
        return MoveCheck.isNeededFor(command)
                ? term.studio().checkMove((Command.Targeted) command, terms.principal())
                : Future.succeededFuture(new Outcome.Ok<>(Empty.VALUE));
    }

    Future<Outcome<Reply>> patch(ControllerBus.Patch patch) {
        return once(patch.idempotency(), patch.terms(), receipts -> patchInTurn(patch, receipts, MOST_PATCH_WAITS));
    }

    /** Merging and submitting are one step, taken when no other command is ahead, so no change is overwritten. */
    private Future<Outcome<Reply>> patchInTurn(
            ControllerBus.Patch patch, Waiters.@Nullable Receipts receipts, int waitsLeft) {
        if (term.controller().isBusy(patch.kind(), patch.key())) {
            if (waitsLeft == 0)
                return Troubles.refuse(Troubles.overloaded("Other writes to " + patch.key() + " keep coming first."));
            return term.nextCommit()
                    .transform(result -> result.succeeded()
                            ? patchInTurn(patch, receipts, waitsLeft - 1)
                            : Troubles.refuse(Troubles.unavailable(
                                    String.valueOf(result.cause().getMessage()))));
        }
        Resource current = term.controller().find(patch.kind(), patch.key()).orElse(null);
        if (current == null) {
            // A command gives the same answer, and gives it only once the absence is stored.
            return term.submit(
                    new Command.Delete(patch.kind(), patch.key(), false),
                    new Terms(patch.terms().principal(), true, null),
                    null);
        }
        return MergePatch.apply(current, patch.json())
                .fold(
                        patched -> term.submit(new Command.Put(patched, false), patch.terms(), receipts),
                        Troubles::refuse);
    }

    private Future<Outcome<Reply>> once(ControllerBus.@Nullable Idempotency idempotency, Terms terms, Work work) {
        if (idempotency == null || terms.dryRun()) return work.run(null);
        String key = idempotency.key();
        Attempt twin = underWay.get(key);
        if (twin != null)
            return twin.fingerprint().equals(idempotency.fingerprint()) ? twin.reply() : Troubles.refuse(keyReused());
        Future<Outcome<Reply>> reply = StoreBus.RECEIPT.ask(bus, key).transform(search -> {
            if (search.failed())
                return Troubles.refuse(Troubles.outcomeUnknown(
                        "The database did not say whether this Idempotency-Key was used before."));
            StoreBus.Receipt receipt = search.result().found();
            if (receipt == null) return work.run(taken -> new StoreBus.Receipt(key, idempotency.fingerprint(), taken));
            return receipt.fingerprint().equals(idempotency.fingerprint())
                    ? Future.succeededFuture(new Outcome.Ok<>(receipt.reply()))
                    : Troubles.refuse(keyReused());
        });
        underWay.put(key, new Attempt(idempotency.fingerprint(), reply));
        return reply.andThen(done -> underWay.remove(key));
    }

    private static Problem keyReused() {
        return new Problem(
                ErrorCode.IDEMPOTENCY_KEY_REUSED,
                "This Idempotency-Key was used for a different request.",
                "Use a new key for each new request.");
    }
}
