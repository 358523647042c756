package dev.muster.service.store;

import dev.muster.bus.BackupBus;
import dev.muster.bus.BackupBus.Piece;
import dev.muster.bus.Empty;
import dev.muster.model.ErrorCode;
import dev.muster.model.Outcome;
import dev.muster.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.eventbus.EventBus;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Serves {@link BackupBus}. Each backup has a session of its own, so it holds up neither the writer nor a reader. */
public final class BackupVerticle extends VerticleBase {
    private static final int AT_ONCE = 2;

    private record Open(Export export, long timer) {}

    private final Database database;
    private final Vault vault;
    private final Duration patience;
    private final Map<Long, Open> open = new HashMap<>();
    private int opening;
    private long tickets;

    public BackupVerticle(Database database, Vault vault) {
        this(database, vault, Duration.ofSeconds(90));
    }

    /** @param patience how long a snapshot is kept from one read to the next */
    BackupVerticle(Database database, Vault vault, Duration patience) {
        this.database = database;
        this.vault = vault;
        this.patience = patience;
    }

    @Override
    public Future<?> start() {
        EventBus bus = vertx.eventBus();
        return Future.all(
                BackupBus.OPEN.serve(bus, empty -> begin()),
                BackupBus.READ.serve(bus, this::read),
                BackupBus.CLOSE.serve(bus, this::close));
    }

    @Override
    public Future<?> stop() {
        return Future.join(List.copyOf(open.keySet()).stream().map(this::close).toList());
    }

    private Future<Outcome<Long>> begin() {
        if (open.size() + opening >= AT_ONCE) {
            return Future.succeededFuture(new Outcome.Refused<>(new Problem(
                    ErrorCode.OVERLOADED,
                    "This server is already making " + AT_ONCE + " backups.",
                    "Try again when one of them is done.")));
        }
        opening++;
        return blocking(() -> Export.begin(database, vault))
                .andThen(begun -> opening--)
                .map(export -> {
                    keep(++tickets, export);
                    return new Outcome.Ok<>(tickets);
                });
    }

    private void keep(long ticket, Export export) {
        Open before = open.put(ticket, new Open(export, vertx.setTimer(patience.toMillis(), id -> close(ticket))));
        if (before != null) vertx.cancelTimer(before.timer());
    }

    private Future<Piece> read(long ticket) {
        Open found = open.get(ticket);
        if (found == null) return Future.failedFuture("the snapshot has ended");
        Export export = found.export();
        keep(ticket, export);
        return blocking(() -> new Piece(Buffer.buffer(export.next()), export.isOver()))
                .andThen(piece -> {
                    if (piece.failed() || piece.result().last()) close(ticket);
                });
    }

    private Future<Empty> close(long ticket) {
        Open found = open.remove(ticket);
        if (found == null) return Future.succeededFuture(Empty.VALUE);
        vertx.cancelTimer(found.timer());
        return blocking(() -> {
            found.export().end();
            return Empty.VALUE;
        });
    }

    private <T> Future<T> blocking(Callable<T> step) {
        return vertx.executeBlocking(step, false).recover(cause -> Future.failedFuture(Failures.describe(cause)));
    }
}
