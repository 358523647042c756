package dev.muster.malformed;

import com.google.protobuf.Descriptors.MethodDescriptor;
import dev.muster.model.HostPort;
import dev.muster.testing.MusterProcess;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.json.JsonObject;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Sends any bytes to the ports of one server, which a proper client would refuse to. */
final class RawClient {
    private static final int PATIENCE_SECONDS = 30;

    /** The status is HTTP's or gRPC's, and -1 if no answer came. */
    record Reply(int status, String body) {}

    private final Vertx vertx;
    private final MusterProcess server;
    private final HttpClient http;
    private final HttpClient http2;

    RawClient(Vertx vertx, MusterProcess server) {
        this.vertx = vertx;
        this.server = server;
        http = vertx.createHttpClient();
        http2 = vertx.createHttpClient(
                new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false));
    }

    Reply send(String method, String path, String token, String contentType, byte[] body) {
        URI url = URI.create(server.url());
        return settled(() -> http.request(HttpMethod.valueOf(method), url.getPort(), url.getHost(), path)
                .compose(request -> request.putHeader("Authorization", "Bearer " + token)
                        .putHeader("Content-Type", contentType)
                        .send(Buffer.buffer(body))
                        .compose(response ->
                                response.body().map(text -> new Reply(response.statusCode(), text.toString())))));
    }

    /** A stream that is taken may go on for ever, so its first message stands for its status. */
    Reply call(MethodDescriptor method, Buffer frames) {
        String path = "/" + method.getService().getFullName() + "/" + method.getName();
        return settled(() -> http2.request(
                        HttpMethod.POST, server.grpc().port(), server.grpc().host(), path)
                .compose(request -> request.putHeader("content-type", "application/grpc")
                        .putHeader("te", "trailers")
                        .putHeader("authorization", "Bearer " + server.token())
                        .send(frames))
                .compose(response -> Future.future(reply -> {
                    response.exceptionHandler(reply::tryFail);
                    response.handler(message -> {
                        if (method.isServerStreaming()
                                && !method.isClientStreaming()
                                && reply.tryComplete(new Reply(0, "")))
                            response.request().cancel();
                    });
                    response.endHandler(end -> {
                        var last =
                                response.headers().contains("grpc-status") ? response.headers() : response.trailers();
                        reply.tryComplete(new Reply(
                                Integer.parseInt(Objects.toString(last.get("grpc-status"), "-1")),
                                Objects.toString(last.get("grpc-message"), "")));
                    });
                })));
    }

    /** Writes frames to the bridge over a connection of their own, and gives the first that comes back. */
    static JsonObject exchange(HostPort bridge, byte[]... frames) throws IOException {
        try (var socket = new Socket(bridge.host(), bridge.port())) {
            for (byte[] frame : frames)
                socket.getOutputStream()
                        .write(ByteBuffer.allocate(4 + frame.length)
                                .putInt(frame.length)
                                .put(frame)
                                .array());
            socket.setSoTimeout(PATIENCE_SECONDS * 1000);
            var in = new DataInputStream(socket.getInputStream());
            return new JsonObject(Buffer.buffer(in.readNBytes(in.readInt())));
        }
    }

    /** Calls from an event loop, so that no part of the reply comes before its handler is set. */
    private Reply settled(Supplier<Future<Reply>> call) {
        return Future.<Reply>future(
                        reply -> vertx.runOnContext(now -> call.get().onComplete(reply)))
                .timeout(PATIENCE_SECONDS, TimeUnit.SECONDS)
                .otherwise(cause -> new Reply(-1, cause.toString()))
                .await();
    }
}
