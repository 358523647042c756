package dev.muster.testing;

import static dev.muster.testing.Eventually.await;

import dev.muster.model.HostPort;
import dev.muster.proto.scheduler.PlaceReply;
import dev.muster.proto.scheduler.PlaceRequest;
import dev.muster.proto.scheduler.PlacementOffer;
import dev.muster.proto.scheduler.ProbeReply;
import dev.muster.rpc.scheduling.SchedulingProtocol;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServer;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerResponse;
import java.util.Collections;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;

/** Another program's scheduler, on a loopback port. It answers every probe, and places as it is told to. */
public final class ForeignScheduler implements AutoCloseable {
    private final Queue<String> authorizations = new ConcurrentLinkedQueue<>();
    private final HttpServer server;
    private volatile BiConsumer<PlaceRequest, GrpcServerResponse<?, PlaceReply>> placing = (request, response) -> {};

    public ForeignScheduler(Vertx vertx) {
        GrpcServer grpc = GrpcServer.server(vertx)
                .callHandler(
                        SchedulingProtocol.PROBE.server(),
                        call -> call.handler(probe -> call.response().end(ProbeReply.getDefaultInstance())))
                .callHandler(
                        SchedulingProtocol.PLACE.server(),
                        call -> call.handler(request -> placing.accept(request, call.response())));
        server = await(vertx.createHttpServer()
                .requestHandler(request -> {
                    authorizations.add(String.valueOf(request.getHeader(HttpHeaders.AUTHORIZATION)));
                    grpc.handle(request);
                })
                .listen(0, "127.0.0.1"));
    }

    public HostPort address() {
        return new HostPort("127.0.0.1", server.actualPort());
    }

    public Set<String> authorizations() {
        return Set.copyOf(authorizations);
    }

    public void onPlace(BiConsumer<PlaceRequest, GrpcServerResponse<?, PlaceReply>> handler) {
        placing = handler;
    }

    /** Gives this offer for every request. */
    public void offer(PlacementOffer.Builder offer) {
        onPlace((request, response) -> response.end(PlaceReply.newBuilder()
                .setOffers(PlaceReply.Offers.newBuilder()
                        .addAllOffers(Collections.nCopies(request.getRequestsCount(), offer.build())))
                .build()));
    }

    @Override
    public void close() {
        await(server.close());
    }
}
