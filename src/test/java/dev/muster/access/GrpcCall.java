package dev.muster.access;

import static dev.muster.testing.Eventually.await;

import com.google.protobuf.Message;
import dev.muster.model.HostPort;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;

/** A call of any method on a connection of its own, with one message. Its own side stays open, as that of a stream does. */
final class GrpcCall implements AutoCloseable {
    static final int OK = 0;
    static final int NOT_FOUND = 5;
    static final int PERMISSION_DENIED = 7;
    static final int UNAUTHENTICATED = 16;

    private final HttpClient client;
    private final Promise<Integer> status = Promise.promise();
    private final Promise<Void> over = Promise.promise();

    GrpcCall(Vertx vertx, HostPort server, String secret, String method, Message message) {
        client = vertx.createHttpClient(
                new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false));
        Buffer frame = Buffer.buffer()
                .appendByte((byte) 0)
                .appendInt(message.getSerializedSize())
                .appendBytes(message.toByteArray());
        vertx.runOnContext(begin -> client.request(HttpMethod.POST, server.port(), server.host(), "/" + method)
                .onSuccess(request -> {
                    request.setChunked(true).putHeader("content-type", "application/grpc");
                    if (secret != null) request.putHeader("authorization", "Bearer " + secret);
                    request.exceptionHandler(this::broken).response().onComplete(this::read, this::broken);
                    request.write(frame);
                })
                .onFailure(this::broken));
    }

    /** {@link #OK} as soon as a message comes. */
    int status() {
        return await(status.future());
    }

    boolean isOver() {
        return over.future().isComplete();
    }

    private void read(HttpClientResponse response) {
        response.exceptionHandler(this::broken)
                .handler(data -> status.tryComplete(OK))
                .endHandler(end -> {
                    String given = response.getHeader("grpc-status");
                    status.tryComplete(Integer.valueOf(given != null ? given : response.getTrailer("grpc-status")));
                    over.tryComplete();
                });
    }

    private void broken(Throwable cause) {
        status.tryFail(cause);
        over.tryComplete();
    }

    @Override
    public void close() {
        var unused = client.close();
    }
}
