package dev.muster.service.grpc;

import com.google.protobuf.Descriptors.ServiceDescriptor;
import dev.muster.proto.scheduler.PlaceReply;
import dev.muster.proto.scheduler.PlaceRequest;
import dev.muster.proto.scheduler.ProbeReply;
import dev.muster.proto.scheduler.ProbeRequest;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.scheduling.Pools;
import dev.muster.rpc.scheduling.SchedulingProtocol;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A scheduler for a server elsewhere. It places off the event loop, so that probes are answered meanwhile. */
final class SchedulingService implements GrpcService {
    private static final Logger LOG = LoggerFactory.getLogger(SchedulingService.class);
    private static final int MOST_WAITING = 256;

    private final Vertx vertx;
    private final Pools pools = new Pools();
    private int waiting;

    SchedulingService(Vertx vertx) {
        this.vertx = vertx;
    }

    @Override
    public ServiceDescriptor descriptor() {
        return SchedulingProtocol.SERVICE;
    }

    @Override
    public Future<?> bind(GrpcServer server) {
        Calls.unary(
                server,
                SchedulingProtocol.PROBE,
                ProbeRequest::parseFrom,
                (probe, call) -> Future.succeededFuture(ProbeReply.getDefaultInstance()));
        Calls.unary(server, SchedulingProtocol.PLACE, PlaceRequest::parseFrom, (request, call) -> place(request));
        return Future.succeededFuture();
    }

    private Future<PlaceReply> place(PlaceRequest request) {
        if (waiting >= MOST_WAITING) {
            return Future.failedFuture(new CallFailed(
                    GrpcStatus.RESOURCE_EXHAUSTED,
                    waiting + " calls wait for this scheduler. Start more scheduler processes."));
        }
        waiting++;
        // Ordered, so the pools see one call at a time.
        return vertx.executeBlocking(() -> pools.answer(request), true)
                .andThen(done -> waiting--)
                .recover(bug -> {
                    LOG.error("Placing failed", bug);
                    return Future.failedFuture(new CallFailed(
                            GrpcStatus.INTERNAL, "The scheduler failed on this call. Its log has the cause."));
                });
    }
}
