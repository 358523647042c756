package dev.muster.rpc;

import dev.muster.model.Spelling;
import dev.muster.rpc.dial.Barred;
import dev.muster.rpc.dial.Dialer;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.SocketAddress;
import io.vertx.grpc.client.GrpcClient;
import io.vertx.grpc.client.GrpcClientOptions;
import io.vertx.grpc.client.GrpcClientRequest;
import io.vertx.grpc.client.GrpcClientResponse;
import io.vertx.grpc.client.impl.GrpcClientImpl;
import io.vertx.grpc.common.GrpcStatus;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Calls one peer with its token, over one HTTP/2 connection that is made again when needed. Use it from one event loop. */
public final class Caller {
    /** The largest message that either side takes. */
    public static final int MAX_MESSAGE_BYTES = 16 << 20;

    private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

    private final Vertx vertx;
    private final Peer peer;
    private final SocketAddress address;
    private final Consumer<HttpConnection> connections;
    private final GrpcClient grpc;
    private @Nullable HttpConnection connection;

    public Caller(Vertx vertx, Peer peer) {
        this(vertx, peer, unwatched -> {});
    }

    /** The listener is told of each new connection. */
    public Caller(Vertx vertx, Peer peer, Consumer<HttpConnection> connections) {
        this(vertx, peer, connections, null);
    }

    private Caller(Vertx vertx, Peer peer, Consumer<HttpConnection> connections, @Nullable Dialer dialer) {
        HttpClientOptions transport =
                peer.tls() == null ? new HttpClientOptions() : peer.tls().options();
        this.vertx = vertx;
        this.peer = peer;
        this.address = SocketAddress.inetSocketAddress(
                peer.address().port(), peer.address().bracketedHost());
        this.connections = connections;
        HttpClient http = vertx.createHttpClient(transport
                .setProtocolVersion(HttpVersion.HTTP_2)
                .setHttp2ClearTextUpgrade(false)
                .setHttp2KeepAliveTimeout(0)
                .setTcpKeepAlive(true)
                .setConnectTimeout(CONNECT_TIMEOUT_MILLIS));
        // No public factory takes both options and a client.
        this.grpc = new GrpcClientImpl(
                vertx,
                new GrpcClientOptions().setMaxMessageSize(MAX_MESSAGE_BYTES),
                dialer == null ? http : dialer.guard(http),
                true) {};
    }

    /** To an address that a user chose. One that is barred is {@code PERMISSION_DENIED}, and has not answered. */
    public static Caller guarded(Vertx vertx, Peer peer, Dialer dialer) {
        return new Caller(vertx, peer, unwatched -> {}, dialer);
    }

    /** One request and one reply. The deadline includes connecting. Every failure is a {@link CallFailed}. */
    public <Q, A> Future<A> call(Methods<Q, A> method, Q message, Duration deadline) {
        Promise<A> reply = Promise.promise();
        Future<GrpcClientRequest<Q, A>> opened = open(method);
        long timer = vertx.setTimer(deadline.toMillis(), id -> {
            reply.tryFail(new CallFailed(
                    GrpcStatus.DEADLINE_EXCEEDED,
                    "%s did not answer within %s".formatted(peer, Spelling.of(deadline))));
            opened.onSuccess(GrpcClientRequest::cancel);
        });
        opened.compose(request -> reply.future().isComplete()
                        ? Future.<GrpcClientResponse<Q, A>>failedFuture("too late")
                        : request.timeout(deadline.toMillis(), TimeUnit.MILLISECONDS)
                                .send(message))
                .compose(response -> response.last().transform(last -> replyOf(response, last.result(), last.cause())))
                .onComplete(reply::tryComplete, cause -> reply.tryFail(explain(cause)));
        return reply.future().andThen(done -> vertx.cancelTimer(timer));
    }

    /** Begins a call for the caller to write to and read from, as a stream needs. */
    public <Q, A> Future<GrpcClientRequest<Q, A>> open(Methods<Q, A> method) {
        // A client that is closed throws, which compose turns into a failed call.
        return Future.succeededFuture()
                .compose(start -> grpc.request(address, method.client()))
                .map(request -> {
                    if (peer.token() != null)
                        request.headers().set(HttpHeaders.AUTHORIZATION, "Bearer " + peer.token());
                    if (!request.connection().equals(connection)) {
                        connection = request.connection();
                        connections.accept(connection);
                    }
                    return request;
                });
    }

    public Future<Void> close() {
        return grpc.close();
    }

    private <A> Future<A> replyOf(GrpcClientResponse<?, A> response, @Nullable A last, @Nullable Throwable cause) {
        GrpcStatus status = response.status();
        if (status != null && status != GrpcStatus.OK) {
            String detail = response.statusMessage();
            return Future.failedFuture(CallFailed.byPeer(
                    status, "%s answered %s%s".formatted(peer, status.name(), detail == null ? "" : ": " + detail)));
        }
        if (cause != null && status == null) return Future.failedFuture(cause);
        return last != null
                ? Future.succeededFuture(last)
                : Future.failedFuture(
                        CallFailed.byPeer(GrpcStatus.INTERNAL, peer + " answered without a message that can be read"));
    }

    /** Says what a failure of {@link #open} means. A check of the peer's certificate may give its own {@link CallFailed} as a cause. */
    public CallFailed explain(Throwable cause) {
        for (Throwable link = cause; link != null; link = link.getCause()) {
            if (link instanceof CallFailed failed) return failed;
            if (link instanceof Barred barred) return new CallFailed(GrpcStatus.PERMISSION_DENIED, barred.reason());
        }
        for (Throwable link = cause; link != null; link = link.getCause()) {
            if (link instanceof CertificateException distrusted)
                return new CallFailed(
                        GrpcStatus.UNAVAILABLE,
                        "the TLS handshake with %s failed: %s".formatted(peer, distrusted.getMessage()));
        }
        if (cause instanceof SSLHandshakeException)
            return new CallFailed(
                    GrpcStatus.UNAVAILABLE,
                    "the TLS handshake with %s failed. Does that port speak TLS?".formatted(peer));
        return new CallFailed(
                GrpcStatus.UNAVAILABLE,
                "the call to %s failed: %s"
                        .formatted(peer, Objects.requireNonNullElse(cause.getMessage(), cause.toString())));
    }
}
