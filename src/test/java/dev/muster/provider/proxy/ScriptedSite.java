package dev.muster.provider.proxy;

import static dev.muster.testing.Eventually.await;

import dev.muster.model.HostPort;
import dev.muster.proto.collector.RoomReport;
import dev.muster.proto.site.SiteDescription;
import dev.muster.rpc.CallFailed;
import dev.muster.rpc.site.SiteProtocol;
import dev.muster.server.TestKeys;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.grpc.common.GrpcStatus;
import io.vertx.grpc.server.GrpcServer;
import io.vertx.grpc.server.GrpcServerOptions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/** Somebody else's site, over TLS. It answers what the test tells it to, and serves only Describe until told more. */
final class ScriptedSite {
    static final String TOKEN = "the-site-token";

    /** The path and the authorization of every request that arrived. */
    final List<String> requests = new CopyOnWriteArrayList<>();

    final AtomicInteger connectionsMade = new AtomicInteger();
    final AtomicInteger connectionsOpen = new AtomicInteger();
    final HostPort address;

    volatile SiteDescription.Builder description = ready();

    private final GrpcServer grpc;
    private final HttpServer server;

    ScriptedSite(Vertx vertx, TestKeys keys) {
        grpc = GrpcServer.server(vertx, new GrpcServerOptions().setMaxMessageSize(4 << 20));
        answer(SiteProtocol.DESCRIBE, request -> Future.succeededFuture(description.build()));
        var tls = new PemKeyCertOptions()
                .setCertValue(Buffer.buffer(keys.certificate()))
                .setKeyValue(Buffer.buffer(keys.key()));
        server = await(vertx.createHttpServer(
                        new HttpServerOptions().setSsl(true).setUseAlpn(true).setKeyCertOptions(tls))
                .exceptionHandler(handshake -> {})
                .connectionHandler(connection -> {
                    connectionsMade.incrementAndGet();
                    connectionsOpen.incrementAndGet();
                    connection.closeHandler(closed -> connectionsOpen.decrementAndGet());
                })
                .requestHandler(request -> {
                    requests.add(request.path() + " " + request.getHeader("authorization"));
                    grpc.handle(request);
                })
                .listen(0, "127.0.0.1"));
        address = new HostPort("127.0.0.1", server.actualPort());
    }

    static SiteDescription.Builder ready() {
        return SiteDescription.newBuilder()
                .setState(SiteDescription.State.READY)
                .setIdentity("site-1")
                .setRoom(RoomReport.newBuilder().putTotal("cpu", 4000).addRuns(RoomReport.Run.RUN_PROCESS))
                .addSupports("run.process.command");
    }

    /** The handler fails with {@link CallFailed} to set a status. */
    <Q, A> void answer(SiteProtocol.Call<Q, A> call, Function<Q, Future<A>> handler) {
        grpc.callHandler(
                call.method().server(),
                stream -> stream.handler(request -> {
                    String shown = stream.headers().get("authorization");
                    Future<A> answer = shown.equals("Bearer " + TOKEN)
                            ? handler.apply(request)
                            : Future.failedFuture(new CallFailed(GrpcStatus.UNAUTHENTICATED, "I do not know " + shown));
                    answer.onComplete(
                            stream.response()::end,
                            cause -> stream.response()
                                    .status(((CallFailed) cause).status())
                                    .statusMessage(cause.getMessage())
                                    .end());
                }));
    }

    void close() {
        await(server.close());
    }
}
