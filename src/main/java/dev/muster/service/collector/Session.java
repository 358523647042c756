package dev.muster.service.collector;

import dev.muster.proto.collector.CollectorHello;
import dev.muster.proto.collector.CollectorRequest;
import dev.muster.rpc.Caller;
import dev.muster.rpc.CollectorProtocols;
import dev.muster.rpc.ReportMessages;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.client.GrpcClientResponse;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the collector's session with the controller open, which shows its incarnation and brings requests to recheck. */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final long FIRST_PAUSE_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    private final Vertx vertx;
    private final Caller controller;
    private final CollectorHello hello;
    private final ProfileCache profiles;
    private long pauseMillis = FIRST_PAUSE_MILLIS;
    private boolean closed;

    Session(Vertx vertx, Caller controller, String incarnation, ProfileCache profiles) {
        this.vertx = vertx;
        this.controller = controller;
        this.hello = CollectorHello.newBuilder().setIncarnation(incarnation).build();
        this.profiles = profiles;
    }

    void open() {
        if (closed) return;
        controller
                .open(CollectorProtocols.OPEN_SESSION)
                .compose(call -> call.send(hello))
                .compose(this::follow)
                .onComplete(ended -> {
                    if (closed) return;
                    LOG.debug("The session with the controller ended", ended.cause());
                    vertx.setTimer(pauseMillis, id -> open());
                    pauseMillis = Math.min(pauseMillis * 2, LONGEST_PAUSE_MILLIS);
                });
    }

    void close() {
        closed = true;
    }

    private Future<Void> follow(GrpcClientResponse<CollectorHello, CollectorRequest> requests) {
        return requests.handler(this::obey).end();
    }

    private void obey(CollectorRequest request) {
        if (request.getSerializedSize() == 0) {
            pauseMillis = FIRST_PAUSE_MILLIS;
            profiles.recheckAll();
        }
        request.getRecheckList().forEach(cluster -> profiles.recheck(ReportMessages.read(cluster)));
    }
}
