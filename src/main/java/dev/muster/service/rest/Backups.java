package dev.muster.service.rest;

import dev.muster.bus.AuditBus;
import dev.muster.bus.BackupBus;
import dev.muster.bus.BackupBus.Piece;
import dev.muster.bus.Empty;
import dev.muster.model.AuditRecord;
import dev.muster.rpc.serving.Crowd;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends a backup. The next piece is read when the client has taken the one before, and one that takes none is dropped. */
record Backups(Backend backend, Limits limits) {
    private static final Logger LOG = LoggerFactory.getLogger(Backups.class);

    Future<?> send(Call call) {
        return backend.read(BackupBus.OPEN, Empty.VALUE)
                .compose(ticket -> AuditBus.record(
                                backend.bus(), call.terms(), AuditRecord.Target.NONE, AuditRecord.Result.READ)
                        .map(ticket))
                .compose(ticket -> {
                    Promise<Void> sent = Promise.promise();
                    if (call.answer().isOpen()) sendOn(call, ticket, sent);
                    else sent.complete();
                    return sent.future()
                            .onComplete(over -> BackupBus.CLOSE.ask(backend.bus(), ticket))
                            .recover(cause -> breakOff(call, cause));
                });
    }

    private void sendOn(Call call, long ticket, Promise<Void> sent) {
        backend.ask("store", BackupBus.READ, ticket)
                .compose(piece -> write(call, piece).map(piece.last()))
                .onComplete(
                        last -> {
                            if (last) sent.complete();
                            else sendOn(call, ticket, sent);
                        },
                        sent::fail);
    }

    private Future<Void> write(Call call, Piece piece) {
        HttpServerResponse response = call.context().response();
        if (response.closed()) return Future.failedFuture("the client has left");
        if (!response.headWritten()) {
            call.answer()
                    .start(200)
                    .setChunked(true)
                    .putHeader(HttpHeaders.CONTENT_TYPE, "application/octet-stream")
                    .putHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"muster.backup\"")
                    .putHeader("X-Accel-Buffering", "no");
        }
        return (piece.last() ? response.end(piece.bytes()) : response.write(piece.bytes()))
                .timeout(limits.stall().toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Once the status has gone out, only a body without its end can say that the backup is not whole. */
    private static Future<Void> breakOff(Call call, Throwable cause) {
        if (call.answer().isOpen()) return Future.failedFuture(cause);
        call.answer().requestId().log(() -> LOG.warn("A backup was broken off: {}", cause.getMessage()));
        Crowd.cutOff(call.request().connection());
        return Future.succeededFuture();
    }
}
