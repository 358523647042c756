package dev.muster.service.controller;

import dev.muster.bus.StoreBus;
import dev.muster.core.Command;
import dev.muster.core.Reply;
import dev.muster.core.Terms;
import dev.muster.core.control.Batch;
import dev.muster.core.limits.Holder;
import dev.muster.core.limits.Shares;
import dev.muster.model.AuditRecord;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import io.vertx.core.Promise;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The clients whose commands have no reply yet. */
final class Waiters {
    private static final int MOST_OF_ONE = 10_000;

    private final Map<Long, Waiter> byTicket = new HashMap<>();
    private final Shares<Holder> places = new Shares<>(MOST_OF_ONE);
    private long tickets;

    /** How to make the receipt of a reply that must outlive a crash. */
    interface Receipts extends Function<Reply, StoreBus.Receipt> {}

    private record Waiter(
            Promise<Outcome<Reply>> promise,
            Command command,
            Terms terms,
            @Nullable Receipts receipts) {}

    boolean isEmpty() {
        return byTicket.isEmpty();
    }

    int size() {
        return byTicket.size();
    }

    /** Why the holder may add no more. */
    Optional<Problem> obstacle(Holder holder) {
        return places.hasRoom(holder, 1)
                ? Optional.empty()
                : Optional.of(
                        Troubles.overloaded(places.heldBy(holder) + " writes of this token are waiting already."));
    }

    long add(Promise<Outcome<Reply>> promise, Command command, Terms terms, @Nullable Receipts receipts) {
        places.add(Holder.of(terms.principal()), 1);
        byTicket.put(++tickets, new Waiter(promise, command, terms, receipts));
        return tickets;
    }

    /** A refusal stored nothing, so it needs none: the request may be tried again under its key. */
    List<StoreBus.Receipt> receiptsFor(List<Batch.Response> responses) {
        var made = new ArrayList<StoreBus.Receipt>();
        for (Batch.Response response : responses) {
            Receipts receipts =
                    Objects.requireNonNull(byTicket.get(response.ticket())).receipts();
            if (receipts != null && response.reply() instanceof Outcome.Ok<Reply> ok)
                made.add(receipts.apply(ok.value()));
        }
        return made;
    }

    /** A reply comes in the batch that has its changes, so these are committed with them. */
    List<AuditRecord> auditOf(List<Batch.Response> responses, Instant now) {
        var records = new ArrayList<AuditRecord>(responses.size());
        for (Batch.Response response : responses) {
            if (!(response.reply() instanceof Outcome.Ok<Reply> ok)) continue;
            Waiter waiter = Objects.requireNonNull(byTicket.get(response.ticket()));
            AuditRecord record = Trail.of(waiter.command(), waiter.terms(), ok.value(), now);
            if (record != null) records.add(record);
        }
        return records;
    }

    void answer(long ticket, Outcome<Reply> reply) {
        Waiter waiter = byTicket.remove(ticket);
        if (waiter == null) return;
        places.release(Holder.of(waiter.terms().principal()), 1);
        waiter.promise().complete(reply);
    }

    void refuseAll(Problem problem) {
        List.copyOf(byTicket.keySet()).forEach(ticket -> answer(ticket, new Outcome.Refused<>(problem)));
    }
}
